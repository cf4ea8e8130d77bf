package conformance

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
)

func (c calibration) on(t *testing.T, d *pixlane.Device) *pixlane.FlatField {
	t.Helper()
	reference := func(frames []picture) *pixlane.Reference {
		if frames == nil {
			return nil
		}
		ref := pixlane.Mean()
		if c.median {
			ref = pixlane.Median()
		}
		for i, f := range frames {
			must(t, ref.Add(storages[(i+f.size.X)%len(storages)].hold(f).Image))
		}
		return ref
	}
	ff, err := d.NewFlatField(pixlane.Calibration{
		Flat: reference(c.flats), Dark: reference(c.darks), FlatDark: reference(c.flatDarks), BadPixels: c.badPixels.image(),
		Bayer: pixlane.Bayer(c.bayer), Offset: c.offset, Transmission: c.transmission, Repair: c.repair,
	})
	must(t, err)
	closeLater(t, ff)
	return ff
}

var mosaics = []string{"RGGB", "BGGR", "GRBG", "GBRG"}

// recipes name the parts of a calibration. The last four are for grey frames only.
var recipes = []string{
	"nothing", "offset", "dark", "flat", "flat+dark+offset", "flat+dark+mean", "flat+dark+median", "flat+dark+flatdark",
	"flat+dark+dead+marks", "marks+repair", "flat+dark+dead+marks+repair+offset", "flat+dark+dead+transmission",
	"flat+dark+nonfinite+repair", "flat+dark+flatdark+nonfinite+median+transmission+repair",
	"flat+dark+RGGB", "flat+dead+repair+BGGR", "flat+dark+dead+marks+repair+GRBG", "flat+dark+dead+repair+transmission+GBRG",
}

// calibrationFor follows a recipe, with frames whose types and channel orders differ from raw's and from each other.
func calibrationFor(r *rand.Rand, recipe string, raw picture) calibration {
	parts := strings.Split(recipe, "+")
	has := func(part string) bool { return slices.Contains(parts, part) }
	c := calibration{median: has("median"), transmission: has("transmission"), repair: has("repair")}
	if last := parts[len(parts)-1]; slices.Contains(mosaics, last) {
		c.bayer = last
	}
	if has("offset") {
		c.offset = pick(r, 10, 0.5, -3.25, 100.1)
	}
	// Small frames keep their first pixels good, since a channel or phase with none is an error.
	flawed := func(x, y, oneIn int) bool {
		return (raw.size.X*raw.size.Y > 150 || x > 1 || y > 1) && r.IntN(oneIn) == 0
	}
	frames := func(part string, level float64) (frames []picture) {
		count := 1
		if has("mean") || has("median") {
			count = 2 + r.IntN(3)
		}
		for i := 0; i < count && has(part); i++ {
			f := format{"gray", pick(r, "8", "16", "32f", "16s")}
			if raw.format.colors() == 3 {
				f.layout = pick(r, colorLayouts...)
			}
			if has("nonfinite") {
				f.sample = "32f"
			}
			frames = append(frames, painted(raw.size, f, func(x, y, channel int) float64 {
				v := level * (0.5 + r.Float64()) * (1 - 0.1*float64(channel+x%2))
				switch {
				case part == "flat" && has("dead") && (flawed(x, y, 12) || x > 3 && x < 10 && y > 0 && y < 6):
					return 0
				case has("nonfinite") && flawed(x, y, 40):
					return float64(pick(r, nan, inf, -inf))
				case f.sample != "32f":
					return math.Round(v)
				}
				return v
			}))
		}
		return frames
	}
	c.flats, c.darks, c.flatDarks = frames("flat", 160), frames("dark", 12), frames("flatdark", 20)
	if has("marks") {
		c.badPixels = painted(raw.size, pick(r, gray8, gray16, bgrx8, rgb32f), func(x, y, channel int) float64 {
			if channel == 3 || flawed(x, y, 15) {
				return float64(1 + r.IntN(255))
			}
			return 0
		})
	}
	return c
}

// A corrector is a way to call a flat field.
type corrector func(t *testing.T, d *pixlane.Device, ff *pixlane.FlatField, raw, want picture) picture

func (rt route) correct(t *testing.T, d *pixlane.Device, ff *pixlane.FlatField, raw, want picture) picture {
	return rt.apply(t, d, raw, want.format, ff.Correct)
}

// A hostRoute is where the two images of CorrectImage lie.
type hostRoute struct {
	src, dst storage
	inPlace  bool
}

func (rt hostRoute) String() string {
	if rt.inPlace {
		return rt.src.String() + "-in-place"
	}
	return rt.src.String() + "-to-" + rt.dst.String()
}

func (rt hostRoute) correct(t *testing.T, d *pixlane.Device, ff *pixlane.FlatField, raw, want picture) picture {
	src := rt.src.holdFor(t, d, raw)
	dst := src
	if !rt.inPlace {
		dst = rt.dst.holdFor(t, d, clutter(raw.size, want.format))
		defer src.unchanged(t)
	}
	must(t, ff.CorrectImage(dst.Image, src.Image))
	got := dst.read(t)
	got.white = want.white // an image passed by value cannot be told its white level
	return got
}

func correctTrial(c calibration, raw picture, toFloat bool, correct corrector) trial {
	want, bad := c.correct(raw, toFloat)
	if c.flats == nil && c.darks == nil {
		// Marks alone do not tell how many channels the frames have, so they count by pixels.
		_, bad = c.correct(blank(raw.size, gray8), false)
	}
	n := raw.samples()
	// The fourth sample keeps even the bits of a NaN.
	ok := func(i int, got, want float64) bool {
		return sameBits(i, got, want) || i%n != 3 && sameValue(i, got, want)
	}
	return trial{verify: wantPixels(want, ok), run: func(t *testing.T, d *pixlane.Device) outcome {
		ff := c.on(t, d)
		if got := ff.BadSamples(); got != bad {
			t.Errorf("got %d bad samples, want %d", got, bad)
		}
		return outcome{pixels: correct(t, d, ff, raw, want)}
	}}
}

// correctSuite crosses the formats with the recipes and with the sizes, in place, apart and to float32.
func correctSuite(r *rand.Rand, formats []format, way func(f format, inPlace bool) (fmt.Stringer, corrector)) suite {
	var s suite
	add := func(f format, size image.Point, recipe string) {
		mode := len(s) % 3
		toFloat := f.integer() && (mode == 2 || strings.Contains(recipe, "transmission"))
		name, correct := way(f, mode == 0 && !toFloat)
		s.add(fmt.Sprintf("%v,%s,%s,float=%v,%v", f, sizeName(size), recipe, toFloat, name), func(r *rand.Rand) trial {
			raw := rough(r, size, f)
			c := calibrationFor(r, recipe, raw)
			if recipe == "marks+repair" && c.badPixels.format.colors() == 3 {
				c.badPixels = c.badPixels.luma()
			}
			return correctTrial(c, raw, toFloat, correct)
		})
	}
	for _, f := range formats {
		usable, few := recipes, 7
		if f.layout != "gray" {
			usable, few = recipes[:len(recipes)-len(mosaics)], 1
		}
		for _, recipe := range thin(r, few, usable) {
			add(f, image.Pt(17+r.IntN(60), 7+r.IntN(8)), recipe)
		}
		for i, size := range someSizes(r) {
			if f.layout == "gray" || size.X >= 300 || (i+len(s))%2 == 0 || testing.Short() {
				add(f, size, pick(r, "flat+dark", "flat+dark+offset", "flat+dark+dead+repair", pick(r, usable...)))
			}
		}
	}
	return s
}

func TestCorrect(t *testing.T) {
	r := seeded(t.Name())
	correctSuite(r, deviceFormats, func(_ format, inPlace bool) (fmt.Stringer, corrector) {
		rt := anyRoute(r, inPlace)
		return rt, rt.correct
	}).run(t)
}

func TestCorrectImage(t *testing.T) {
	r := seeded(t.Name())
	correctSuite(r, hostFormats, func(f format, inPlace bool) (fmt.Stringer, corrector) {
		rt := hostRoute{anyStorage(r), anyStorage(r), inPlace && f.sample != "16s"}
		if r.IntN(3) == 0 {
			rt.src.pinned, rt.dst.pinned = true, true
		}
		return rt, rt.correct
	}).run(t)
}

func TestCorrectNumerics(t *testing.T) {
	var s suite
	add := func(name string, toFloat bool, build func(r *rand.Rand) (calibration, picture)) {
		s.add(name, func(r *rand.Rand) trial {
			c, raw := build(r)
			return correctTrial(c, raw, toFloat, anyRoute(r, false).correct)
		})
	}
	for _, f := range []format{gray8, gray16} {
		size := image.Pt(256, scaled(int(f.max()+1)/256, 1))
		ramp := painted(size, f, func(x, y, _ int) float64 { return float64(y*256 + x) })
		for _, offset := range []float64{0.5, -0.5, 0.49999997, 3e9, -3e9, math.MaxFloat32} {
			add(fmt.Sprintf("every-value,%v,offset=%v", f, offset), false, func(*rand.Rand) (calibration, picture) {
				return calibration{offset: offset}, ramp
			})
		}
	}
	size := image.Pt(67, 9)
	add("denormal-results", false, func(r *rand.Rand) (calibration, picture) {
		raw := painted(size, gray32f, func(_, _, _ int) float64 { return r.NormFloat64() * 1e-39 })
		return calibrationFor(r, "flat", raw), raw
	})
	add("overflow-to-infinity", false, func(r *rand.Rand) (calibration, picture) {
		raw := painted(size, gray32f, func(_, _, _ int) float64 { return (2*r.Float64() - 1) * math.MaxFloat32 })
		return calibrationFor(r, "flat+dark+dead+repair", raw), raw
	})
	// The offset cancels most of the product, which lays bare the rounding that a fused multiply-add would skip.
	add("unfused-offset", true, func(r *rand.Rand) (calibration, picture) {
		flat := painted(size, gray16, func(_, _, _ int) float64 { return float64(50000 + r.IntN(100)) })
		return calibration{flats: []picture{flat}, offset: -50000}, flat
	})
	add("dead-at-a-thousandth", false, func(*rand.Rand) (calibration, picture) {
		flat := row(gray32f, 1, 1.25, 0.75, 1999, 1999, 1999, 999)
		return calibration{flats: []picture{flat}}, even(flat.size, gray16, 20)
	})
	s.run(t)
}

// One flat field serves frames of every sample type and channel order, in any sequence.
func TestCorrectReusesCalibration(t *testing.T) {
	r := seeded(t.Name())
	size := image.Pt(35, 9)
	c := calibrationFor(r, "flat+dark+dead+repair", blank(size, rgb8))
	var raws, wants []picture
	for range scaled(24, 5) {
		raw := rough(r, size, format{pick(r, colorLayouts...), pick(r, sampleTypes...)})
		want, _ := c.correct(raw, false)
		raws, wants = append(raws, raw), append(wants, want)
	}
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		ff := c.on(t, d)
		for i, raw := range raws {
			report(t, fmt.Sprint("frame ", i), route{inPlace: true}.correct(t, d, ff, raw, wants[i]).difference(wants[i], sameValue))
		}
	})
}
