package conformance

import (
	"errors"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// The tests here have their right values written out, for inputs that image tools often get wrong.

// stepped returns the picture whose pixel i is i×37 mod 251.
func stepped(width, height int) picture {
	return painted(image.Pt(width, height), gray8, func(x, y, _ int) float64 { return float64((y*width + x) * 37 % 251) })
}

func (s scene) find(t *testing.T, d *pixlane.Device) (matches []pixlane.Match, more bool) {
	t.Helper()
	matches, more, err := s.patternOn(t, d).Find(placement{}.place(t, d, s.frame).Frame, pixlane.FindOptions{})
	must(t, err)
	return matches, more
}

func wantPerfect(t *testing.T, got []pixlane.Match, size image.Point, at ...image.Point) {
	t.Helper()
	var want []pixlane.Match
	for _, p := range at {
		want = append(want, pixlane.Match{
			X: p.X, Y: p.Y, CX: float64(p.X) + float64(size.X-1)/2, CY: float64(p.Y) + float64(size.Y-1)/2, Scale: 1, Score: 1,
			Visible: 1, Contrast: 1, Width: float32(size.X), Height: float32(size.Y),
		})
	}
	report(t, "matches", matchTable(got, false, image.Point{}).difference(matchTable(want, false, image.Point{}), sameValue))
}

func wantValues(t *testing.T, got picture, want ...float32) {
	t.Helper()
	if !slices.Equal(got.values, want) {
		t.Errorf("got %v %v, want %v", got.format, got.values, want)
	}
}

func statsOf(t *testing.T, f *pixlane.Frame) []pixlane.Stats {
	t.Helper()
	stats, err := f.Stats()
	must(t, err)
	return stats
}

func TestKnownCorrections(t *testing.T) {
	one := func(values ...float32) []picture { return []picture{row(gray16, values...)} }
	dead := calibration{flats: one(1100, 100, 90), darks: one(100, 100, 100)}
	deadTransmission := dead
	deadTransmission.transmission = true
	evenFlat := calibration{flats: one(5000, 5000), darks: one(100, 100)}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, c := range []struct {
			name string
			calibration
			raw       []float32
			to        format
			want      []float32
			bad, full int
		}{
			{"dead-pixels", dead, []float32{600, 600, 600}, gray16, []float32{500, 500, 500}, 2, 0},
			{"dead-pixels-transmission", deadTransmission, []float32{600, 600, 600}, gray32f, []float32{0.5, 0.5, 0.5}, 2, 0},
			{"wrap-around", evenFlat, []float32{99, 40100}, gray16, []float32{0, 40000}, 0, 0},
			{"wrap-around-float", evenFlat, []float32{99, 40100}, gray32f, []float32{-1, 40000}, 0, 0},
			{"clipping", calibration{flats: one(1000, 3000)}, []float32{60000, 65535}, gray16, []float32{65535, 65535}, 0, 2},
			{"clipping-float", calibration{flats: one(1000, 3000)}, []float32{60000, 65535}, gray32f, []float32{120000, 43690}, 0, 1},
			{"saturation-stays", evenFlat, []float32{65535, 500}, gray16, []float32{65535, 400}, 0, 1},
		} {
			t.Run(c.name, func(t *testing.T) {
				ff := c.on(t, d)
				wantValues(t, route{}.apply(t, d, row(gray16, c.raw...), c.to, func(dst, src *pixlane.Frame) error {
					must(t, ff.Correct(dst, src))
					if bad, full := ff.BadSamples(), statsOf(t, dst)[0].Saturated; bad != c.bad || full != c.full {
						t.Errorf("got %d bad and %d saturated, want %d and %d", bad, full, c.bad, c.full)
					}
					return nil
				}), c.want...)
			})
		}
	})
}

func TestKnownMeasurements(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		t.Run("12-bits-in-16", func(t *testing.T) {
			p := row(gray16, 0, 2048, 4095)
			p.white = 4095
			f := placement{}.place(t, d, p)
			wantValues(t, f.read(t), 0, 2048, 4095)
			if got := statsOf(t, f.Frame)[0].Saturated; got != 1 {
				t.Errorf("got %d saturated, want 1", got)
			}
		})
		for _, size := range []image.Point{{257, 256}, {65792, 1}} {
			t.Run("sum-overflow,"+sizeName(size), func(t *testing.T) {
				f := placement{}.place(t, d, even(size, gray16, 65535))
				sums, err := f.Sums()
				must(t, err)
				if s := statsOf(t, f.Frame)[0]; sums[0] != 4_311_678_720 || s.Sum != 4_311_678_720 || s.StdDev != 0 {
					t.Errorf("got the sums %.0f and the stats %+v, want 4311678720 with no deviation", sums, s)
				}
			})
		}
		t.Run("pink-highlights", func(t *testing.T) {
			balance := func(p picture) picture {
				return route{}.apply(t, d, p, p.format, func(dst, src *pixlane.Frame) error {
					_, err := pixlane.Balance(dst, src, pixlane.BalanceOptions{})
					return err
				})
			}
			wantValues(t, balance(row(rgb8, 50, 100, 70, 255, 255, 255)), 100, 100, 100, 255, 255, 255)
			wantValues(t, balance(row(rgba8, 50, 100, 70, 255, 255, 255, 255, 255)), 100, 100, 100, 255, 255, 255, 255, 255)
		})
		// The first buffer is 28 bytes with a stride of 16, and the second has a stride of 5504.
		for size, st := range map[image.Point]storage{{3, 2}: {padding: 4}, {1366, 3}: {padding: 40}} {
			t.Run("row-padding,"+sizeName(size), func(t *testing.T) {
				h := st.holdFor(t, d, even(size, bgra8, 1))
				f, err := d.Upload(h.Image)
				must(t, err)
				closeLater(t, f)
				must(t, f.Download(h.Image))
				h.unchanged(t)
				for _, s := range statsOf(t, f) {
					if s.Sum != float64(size.X*size.Y) || s.Max != 1 {
						t.Errorf("got %+v, want %d ones", s, size.X*size.Y)
					}
				}
			})
		}
		t.Run("channel-order", func(t *testing.T) {
			f, err := d.Upload(pixel.Wrap([]uint8{0, 0, 0xFF, 0xFF}, 1, 1, pixel.BGRA))
			must(t, err)
			closeLater(t, f)
			if s := statsOf(t, f); s[0].Channel != "r" || s[0].Sum != 255 || s[1].Sum != 0 || s[2].Sum != 0 {
				t.Errorf("got %+v, want red", s)
			}
		})
	})
}

func TestKnownMatches(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		t.Run("zero-denominator", func(t *testing.T) {
			for i := range 4 {
				s := scene{frame: even(image.Pt(32, 32), gray8, float64(i/2*200)), pattern: stepped(8, 8), method: methods[i%2]}
				s.frame.paste(image.Pt(12, 20), s.pattern)
				s.mask, s.copies = even(s.pattern.size, gray8, 255), []image.Point{{12, 20}}
				s.mask.paste(image.Point{}, blank(image.Pt(2, 2), gray8))
				s.verifier(seeded(""))(t, outcome{pixels: s.scoresOf(t, d, s.patternOn(t, d), route{})})
			}
		})
		t.Run("constant-pattern", func(t *testing.T) {
			holed := even(image.Pt(4, 4), rgba8, 64).opaque()
			copy(holed.pixel(1, 2), []float32{9, 9, 9, 0})
			for _, p := range []picture{even(holed.size, gray8, 64), holed} {
				if _, err := d.NewPattern(p.image(), pixlane.PatternOptions{}); !errors.Is(err, pixlane.ErrInvalid) || !strings.Contains(err.Error(), "sqdiff") {
					t.Errorf("%v: got %v, want an error that points to sqdiff", p, err)
				}
			}
		})
		t.Run("cancellation", func(t *testing.T) {
			s := scene{frame: even(image.Pt(100, 100), gray8, 255), pattern: even(image.Pt(25, 25), gray8, 255), method: pixlane.SqDiff}
			report(t, "scores", s.scoresOf(t, d, s.patternOn(t, d), route{}).difference(blank(s.mapSize(), gray32f), sameBits))
		})
		t.Run("millions-of-peaks", func(t *testing.T) {
			tile := stepped(4, 4)
			frame := painted(scaled(image.Pt(1920, 1080), image.Pt(820, 40)), gray8, func(x, y, _ int) float64 { return tile.at(x%4, y%4, 0) })
			s := scene{frame: frame, pattern: frame.cut(image.Point{}, image.Pt(8, 8))}
			// Copies 4 apart overlap by a half, so along the first row every other one is taken.
			var want []image.Point
			for i := range 100 {
				want = append(want, image.Pt(8*i, 0))
			}
			got, more := s.find(t, d)
			if wantPerfect(t, got, s.pattern.size, want...); !more {
				t.Error("the list is said to be whole")
			}
		})
		t.Run("unused-fourth-byte", func(t *testing.T) {
			r := seeded("screen")
			frame := painted(image.Pt(40, 30), bgrx8, func(_, _, c int) float64 { return float64(r.IntN(256) * (1 - c/3)) })
			s := scene{frame: frame, pattern: frame.cut(image.Pt(21, 9), image.Pt(7, 8))}
			got, _ := s.find(t, d)
			wantPerfect(t, got, s.pattern.size, image.Pt(21, 9))
		})
		t.Run("alpha-as-mask", func(t *testing.T) {
			r := seeded("sprite")
			body, sprite := noise(r, image.Pt(8, 8), rgba8).opaque(), blank(image.Pt(12, 12), rgba8)
			repeat(sprite.values, 255, 0, 255, 0)
			sprite.paste(image.Pt(2, 2), body)
			s := scene{frame: noise(r, image.Pt(60, 30), rgba8), pattern: sprite}
			s.frame.paste(image.Point{}, even(image.Pt(30, 30), rgba8, 255))
			s.frame.paste(image.Pt(7, 9), body)
			s.frame.paste(image.Pt(42, 13), body)
			got, _ := s.find(t, d)
			wantPerfect(t, got, sprite.size, image.Pt(5, 7), image.Pt(40, 11))
		})
	})
}

// A blob between the pixels of the grid is found there.
func TestKnownCenters(t *testing.T) {
	blob := func(size image.Point, cx, cy float64) picture {
		return painted(size, gray16, func(x, y, _ int) float64 {
			return math.Round(100 + 50000*math.Exp(-math.Pow(math.Hypot(float64(x)-cx, float64(y)-cy), 2)/20))
		})
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, method := range methods {
			s := scene{frame: blob(image.Pt(40, 36), 21.3, 16.6), pattern: blob(image.Pt(15, 15), 7, 7), method: method}
			if got, _ := s.find(t, d); len(got) == 0 || math.Hypot(got[0].CX-21.3, got[0].CY-16.6) > 0.03 {
				t.Errorf("%s: got %+v, want the centre (21.3,16.6)", method, got)
			}
		}
	})
}

func realPicture(t *testing.T, name string) picture {
	t.Helper()
	folder := os.Getenv("PIXLANE_TESTDATA")
	if folder == "" {
		t.Skip("needs real images: set PIXLANE_TESTDATA")
	}
	m, err := imageio.ReadFile(filepath.Join(folder, name))
	must(t, err)
	return pictureOf(m)
}

func TestRealCursors(t *testing.T) {
	s := scene{frame: realPicture(t, "boofcv/desktop.png"), pattern: realPicture(t, "boofcv/cursor.png"), mask: realPicture(t, "boofcv/cursor_mask.png")}
	s.method = pixlane.ZNCC
	verify := s.verifier(seeded(""))
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		got, _ := s.find(t, d)
		wantPerfect(t, got, s.pattern.size, image.Pt(271, 6), image.Pt(210, 265), image.Pt(371, 285))
		verify(t, outcome{pixels: s.scoresOf(t, d, s.patternOn(t, d), route{})})
	})
}

func TestRealParts(t *testing.T) {
	skipIfShort(t)
	s := scene{frame: realPicture(t, "fastest-ipm/Src3.bmp"), pattern: realPicture(t, "fastest-ipm/Dst3.bmp")}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		if got, _ := s.find(t, d); len(got) != 36 || got[0].X != 646 || got[0].Y != 400 || got[0].Score != 1 {
			t.Errorf("got %d matches, want 36 with a perfect one at (646,400): %+v", len(got), got)
		}
	})
}

func TestRealDiatom(t *testing.T) {
	raw := realPicture(t, "silx-diatom/raw.tif")
	c := calibration{
		flats: []picture{realPicture(t, "silx-diatom/flat.tif")}, darks: []picture{realPicture(t, "silx-diatom/dark.tif")}, transmission: true,
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		dst := placement{}.place(t, d, blank(raw.size, gray32f))
		must(t, c.on(t, d).Correct(dst.Frame, placement{}.place(t, d, raw).Frame))
		if s := statsOf(t, dst.Frame)[0]; math.Abs(s.Min-0.80083) > 5e-6 || math.Abs(s.Max-1.21939) > 5e-6 || math.Abs(s.Mean-0.996021) > 5e-7 {
			t.Errorf("got %+v, want 0.80083 to 1.21939 with the mean 0.996021", s)
		}
	})
}
