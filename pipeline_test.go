package pixlane_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// bubble runs a test under synctest, where time is fake and a deadlock or a goroutine left behind fails it.
// The device has one thread, since the spinning of its helpers would never end in fake time.
func bubble(t *testing.T, test func(t *testing.T, d *pixlane.Device)) {
	synctest.Test(t, func(t *testing.T) {
		d := get(pixlane.Open(pixlane.Options{Device: "cpu", Threads: 1}))
		defer d.Close()
		test(t, d)
	})
}

// A ledger is a source of small frames, each filled with its number, that counts how often each is released.
type ledger struct {
	length int
	// prepare, if set, has the last word on each input.
	prepare  func(ctx context.Context, i int, in *pixlane.Input) error
	released []*atomic.Int32
}

func (l *ledger) Next(ctx context.Context, in *pixlane.Input) error {
	i := len(l.released)
	if i == l.length {
		return io.EOF
	}
	count := new(atomic.Int32)
	l.released = append(l.released, count)
	in.Image, in.Name, in.Release = filled(4, 3, pixel.Gray16, float64(i)), fmt.Sprintf("%d.tif", i), func() { count.Add(1) }
	if l.prepare == nil {
		return nil
	}
	return l.prepare(ctx, i, in)
}

func (l *ledger) wantReleased(t *testing.T) {
	t.Helper()
	for i, count := range l.released {
		if n := count.Load(); n != 1 {
			t.Errorf("frame %d was released %d times", i, n)
		}
	}
}

func frames(all ...*pixlane.Frame) pixlane.Source {
	return &ledger{length: len(all), prepare: func(_ context.Context, i int, in *pixlane.Input) error {
		in.Frame = all[i]
		return nil
	}}
}

func discard(*pixlane.Result) error { return nil }

// dawdle takes a time that depends on the step and the frame, so that frames would overtake each other if they could.
func dawdle(step, index int) {
	time.Sleep(time.Duration(rand.New(rand.NewPCG(uint64(step), uint64(index))).IntN(1000)))
}

func TestPipelineKeepsOrder(t *testing.T) {
	for _, depth := range []int{0, 1, 2, 3, 50} {
		for _, length := range []int{0, 1, 4, 41} {
			bubble(t, func(t *testing.T, d *pixlane.Device) {
				src := &ledger{length: length, prepare: func(_ context.Context, i int, in *pixlane.Input) error {
					in.Time, in.Tag = time.Duration(i), "tag"
					in.Load = func() error { dawdle(0, i); return nil }
					return nil
				}}
				// Each stage appends a digit to the first pixel, and keeps a count that no lock guards.
				var seen [3]int
				stage := func(step int) pixlane.Stage {
					return func(_ context.Context, r *pixlane.Result) error {
						if dawdle(step, r.Index); r.Index != seen[step] {
							t.Errorf("stage %d got frame %d, want %d", step, r.Index, seen[step])
						}
						seen[step]++
						r.Tag = fmt.Sprint(r.Tag, step)
						return r.Frame.Borrow(func(m pixlane.Memory) error {
							m.Set(0, 0, 0, m.At(0, 0, 0)*10+float64(step))
							return nil
						})
					}
				}
				p := pixlane.Pipeline{Device: d, Depth: depth, Stages: []pixlane.Stage{stage(1), stage(2)}, Stats: true, Download: true}
				must(t, p.Run(t.Context(), src, func(r *pixlane.Result) error {
					i := seen[0]
					seen[0]++
					dawdle(3, i)
					got := fmt.Sprintln(r.Index, r.Name, int(r.Time), r.Tag, r.Image.At(0, 0, 0), r.Image.At(3, 2, 0), r.Stats[0].Max)
					if want := fmt.Sprintln(i, fmt.Sprintf("%d.tif", i), i, "tag12", 100*i+12, i, 100*i+12); got != want {
						t.Errorf("depth %d: got %q, want %q", depth, got, want)
					}
					return nil
				}))
				if seen != [3]int{length, length, length} {
					t.Errorf("depth %d: the steps saw %v of %d frames", depth, seen, length)
				}
				src.wantReleased(t)
			})
		}
	}
}

// Five frames each wait, in a different step, until all five are there.
func TestPipelineOverlapsItsSteps(t *testing.T) {
	bubble(t, func(t *testing.T, d *pixlane.Device) {
		var arrived atomic.Int32
		all := make(chan struct{})
		meet := func(now bool) error {
			if !now {
				return nil
			}
			if arrived.Add(1) == 5 {
				close(all)
			}
			select {
			case <-all:
				return nil
			case <-time.After(time.Hour): // fake time passes only once all else waits
				return fmt.Errorf("only %d steps run at once", arrived.Load())
			}
		}
		src := &ledger{length: 9, prepare: func(_ context.Context, i int, in *pixlane.Input) error {
			in.Load = func() error { return meet(i == 2 || i == 3) }
			return meet(i == 4)
		}}
		stage := func(_ context.Context, r *pixlane.Result) error { return meet(r.Index == 1) }
		p := pixlane.Pipeline{Device: d, Depth: 5, Stages: []pixlane.Stage{stage}}
		must(t, p.Run(t.Context(), src, func(r *pixlane.Result) error { return meet(r.Index == 0) }))
		if n := arrived.Load(); n != 5 {
			t.Errorf("%d steps met, want 5", n)
		}
	})
}

func TestPipelineBoundsFramesInFlight(t *testing.T) {
	for depth, want := range map[int]int32{0: 4, 1: 1, 7: 7} {
		bubble(t, func(t *testing.T, d *pixlane.Device) {
			var inFlight atomic.Int32
			src := &ledger{length: 30, prepare: func(_ context.Context, _ int, in *pixlane.Input) error {
				inFlight.Add(1)
				in.Release = func() { inFlight.Add(-1) }
				return nil
			}}
			must(t, pixlane.Pipeline{Device: d, Depth: depth}.Run(t.Context(), src, func(r *pixlane.Result) error {
				synctest.Wait() // the source has now been read as far ahead as it will be
				if got, want := inFlight.Load(), min(want, int32(30-r.Index)); got != want {
					t.Errorf("depth %d, frame %d: %d frames are in flight, want %d", depth, r.Index, got, want)
				}
				return nil
			}))
		})
	}
}

// A camera with one buffer gives no frame until it has the last one back.
func TestPipelineReleasesWithoutWaitingForTheNextFrame(t *testing.T) {
	bubble(t, func(t *testing.T, d *pixlane.Device) {
		buffer := make(chan struct{}, 1)
		src := &ledger{length: 6, prepare: func(_ context.Context, _ int, in *pixlane.Input) error {
			buffer <- struct{}{}
			in.Release = func() { <-buffer }
			return nil
		}}
		must(t, pixlane.Pipeline{Device: d}.Run(t.Context(), src, discard))
	})
}

func TestPipelineLeavesItsSourcesUnwritten(t *testing.T) {
	d, img := openCPU(t), speckled(20, 10, pixel.RGB8)
	blacken := func(_ context.Context, r *pixlane.Result) error { return r.Frame.Upload(filled(20, 10, pixel.RGB8, 0)) }
	for name, p := range map[string]pixlane.Pipeline{
		"correct": {FlatField: get(d.NewFlatField(pixlane.Calibration{Offset: 9}))},
		"balance": {Balance: &pixlane.BalanceOptions{}},
		"stage":   {Stages: []pixlane.Stage{blacken}},
	} {
		p.Device, p.Download = d, true
		host, frame := speckled(20, 10, pixel.RGB8), get(d.Upload(img))
		for _, src := range []pixlane.Source{pixlane.Images(host), frames(frame)} {
			must(t, p.Run(t.Context(), src, func(r *pixlane.Result) error {
				if slices.Equal(r.Image.Pix, img.Pix) {
					t.Errorf("%s changed nothing", name)
				}
				return nil
			}))
		}
		if !slices.Equal(host.Pix, img.Pix) || !slices.Equal(get(frame.Image()).Pix, img.Pix) {
			t.Errorf("%s wrote to its source", name)
		}
	}
}

// Whether a stage happens to copy a frame must not move its matches.
func TestPipelineOfRegions(t *testing.T) {
	d, img := openCPU(t), speckled(40, 30, pixel.Gray8)
	region := get(get(d.Upload(img)).Region(image.Rect(10, 5, 40, 30)))
	pattern := get(d.NewPattern(img.Region(image.Rect(20, 15, 28, 23)), pixlane.PatternOptions{}))
	for _, float := range []bool{false, true} {
		p := pixlane.Pipeline{Device: d, Float: float, Pattern: pattern, Region: image.Rect(1, 1, 30, 25)}
		must(t, p.Run(t.Context(), frames(region), func(r *pixlane.Result) error {
			if len(r.Matches) != 1 || r.Matches[0].X != 10 || r.Matches[0].Y != 10 || r.Frame.Bounds() != image.Rect(0, 0, 30, 25) {
				t.Errorf("float %v: got %v in %v, want a match at (10,10) of a frame that starts at (0,0)", float, r.Matches, r.Frame.Bounds())
			}
			return nil
		}))
	}
}

func TestPipelineFramesChangeSize(t *testing.T) {
	d := openCPU(t)
	formats := []pixel.Format{pixel.Gray8, pixel.BGRA16, pixel.Gray.With(pixel.Int16), pixel.RGB32F}
	imageOf := func(i int) pixel.Image { return filled(4+i*7%11, 3+i/2%5, formats[i/3%4], float64(i)) }
	src := &ledger{length: 40, prepare: func(_ context.Context, i int, in *pixlane.Input) error {
		in.Load = func() error {
			img := imageOf(i)
			if err := in.Allocate(img.Width, img.Height, img.Format); err != nil {
				return err
			}
			return pixel.Copy(in.Image, img)
		}
		return nil
	}}
	p := pixlane.Pipeline{
		Device: d, Depth: 2, FlatField: get(d.NewFlatField(pixlane.Calibration{Offset: 100})), Download: true,
		Pattern: get(d.NewPattern(speckled(3, 2, pixel.Gray8), pixlane.PatternOptions{})), Scores: true,
	}
	must(t, p.Run(t.Context(), src, func(r *pixlane.Result) error {
		want := imageOf(r.Index)
		if r.Image.Bounds() != want.Bounds() || r.Image.At(want.Width-1, want.Height-1, 0) != float64(100+r.Index) ||
			r.Scores.Width != want.Width-2 || r.Scores.Height != want.Height-1 {
			t.Errorf("frame %d, %v: got %v with the scores %v", r.Index, want, r.Image, r.Scores)
		}
		return nil
	}))
	src.wantReleased(t)
}

func TestPipelineFrameEndsWithItsCallback(t *testing.T) {
	d := openCPU(t)
	own := get(d.NewFrame(4, 3, pixel.Gray8))
	for _, src := range []pixlane.Source{&ledger{length: 6}, frames(own, own)} {
		var kept []*pixlane.Frame
		wantEnded := func() {
			for _, f := range kept {
				wantError(t, "a kept frame", errorOf(f.Sums()), pixlane.ErrClosed, "callback")
			}
		}
		must(t, pixlane.Pipeline{Device: d}.Run(t.Context(), src, func(r *pixlane.Result) error {
			wantEnded()
			kept = append(kept, r.Frame, get(r.Frame.Region(image.Rect(1, 1, 2, 2))))
			return errorOf(r.Frame.Sums())
		}))
		wantEnded()
	}
	must(t, errorOf(own.Sums()))
}

func TestPipelineAllocatesNoFrames(t *testing.T) {
	const warm, measured = 12, 40
	d, img := openCPU(t), speckled(512, 384, pixel.RGB16)
	p := pixlane.Pipeline{
		Device: d, Depth: 1, FlatField: get(d.NewFlatField(pixlane.Calibration{Flat: pixlane.Mean(img)})), Balance: &pixlane.BalanceOptions{},
		Stats: true, Pattern: get(d.NewPattern(speckled(8, 8, pixel.Gray16), pixlane.PatternOptions{})), Download: true, Scores: true,
	}
	src := pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
		return errors.Join(in.Allocate(img.Width, img.Height, img.Format), pixel.Copy(in.Image, img))
	})
	// The race detector makes pools drop some of their content, so it is the usual frame that counts.
	var totals, steps []uint64
	err := p.Run(t.Context(), src, func(r *pixlane.Result) error {
		if totals = append(totals, totalAllocated()); r.Index == warm+measured {
			return io.EOF
		}
		return nil
	})
	for i := warm; i+1 < len(totals); i++ {
		steps = append(steps, totals[i+1]-totals[i])
	}
	if slices.Sort(steps); !errors.Is(err, io.EOF) || steps[measured/4] > 16<<10 {
		t.Errorf("got %v; frames of %d bytes allocated %v", err, len(img.Pix), steps)
	}
}

func TestAnInputBringsItsOwnFlatField(t *testing.T) {
	d, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	usual, _ := d.NewFlatField(pixlane.Calibration{Offset: 1})
	own, _ := d.NewFlatField(pixlane.Calibration{Offset: 20})
	left := []*pixlane.FlatField{nil, own, nil}
	source := pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
		if len(left) == 0 {
			return io.EOF
		}
		in.Image, in.FlatField, left = pixel.Wrap([]uint8{100}, 1, 1, pixel.Gray), left[0], left[1:]
		return nil
	})
	var got []uint8
	err = pixlane.Pipeline{Device: d, FlatField: usual, Download: true}.Run(t.Context(), source, func(r *pixlane.Result) error {
		got = append(got, r.Image.Pix[0])
		return nil
	})
	if want := []uint8{101, 120, 101}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
