package pixlane_test

import (
	"context"
	"errors"
	"image"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

// own is a step of a program's own, which makes the picture that makes describes.
func own(makes func(pixlane.Picture) pixlane.Picture, run func(context.Context, *pixlane.Work) error) pixlane.Operation {
	return pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) {
		return pixlane.Plan{Makes: makes(in), InPlace: true, Run: run}, nil
	})
}

func noPicture(pixlane.Picture) pixlane.Picture      { return pixlane.Picture{} }
func samePicture(in pixlane.Picture) pixlane.Picture { return in }

func download(f *pixlane.Frame) pixel.Image {
	img := get(pixel.New(f.Bounds().Dx(), f.Bounds().Dy(), f.Format()))
	return get(img, f.Download(img))
}

// add adds to every 8-bit sample, in place where it may.
func add(n byte) pixlane.Operation {
	return own(samePicture, func(_ context.Context, w *pixlane.Work) error {
		dst, src, err := w.Frames()
		if err != nil {
			return err
		}
		img := download(src)
		for i := range img.Pix {
			img.Pix[i] += n
		}
		return dst.Upload(img)
	})
}

type rowCount struct{ Rows int }

// rowSums makes a column of floats, with the sum of each row.
var rowSums = own(func(in pixlane.Picture) pixlane.Picture {
	return pixlane.Picture{Width: 1, Height: in.Height, Format: pixel.Gray32F}
}, func(_ context.Context, w *pixlane.Work) error {
	dst, src, err := w.Frames()
	if err != nil {
		return err
	}
	img := download(src)
	sums := make([]float32, img.Height)
	for i, v := range img.Pix {
		sums[i/img.Width] += float32(v)
	}
	w.SetTable([]rowCount{{img.Height}})
	return dst.Upload(pixel.Wrap(sums, 1, img.Height, pixel.Gray))
})

func TestAnOwnStepChangesSizeAndFormat(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		p := pixlane.Pipeline{Device: devicetest.Open(t, pixlane.Options{Device: device}), Download: true, Depth: 2, Steps: []pixlane.Step{
			{Op: add(1)}, {Name: "sums", Op: rowSums}, {Name: "stats", Op: op.Stats{}},
		}}
		// The size changes while the slots are reused, so they must plan again.
		var frames []pixel.Image
		for i := range 7 {
			frames = append(frames, filled(3+i%3, 2+i/2, pixel.Gray8, float64(10*i)))
		}
		must(t, p.Run(t.Context(), pixlane.Images(frames...), func(r *pixlane.Result) error {
			in := frames[r.Index]
			sum := float32(in.Width * (10*r.Index + 1))
			if got := download(r.Frame); !slices.Equal(pixel.Samples[float32](got.Pix), slices.Repeat([]float32{sum}, in.Height)) || r.Image.Format != pixel.Gray32F {
				t.Errorf("frame %d is %v: %v, want %v in each of %d rows", r.Index, r.Image, got.Pix, sum, in.Height)
			}
			if rows, stats := r.Tables["sums"], r.Tables["stats"].([]pixlane.Stats); !reflect.DeepEqual(rows, []rowCount{{in.Height}}) || stats[0].Mean != float64(sum) {
				t.Errorf("frame %d has the tables %v", r.Index, r.Tables)
			}
			if in.Pix[0] != byte(10*r.Index) {
				t.Errorf("frame %d: a step wrote to the source's pixels", r.Index)
			}
			return nil
		}))
	})
}

func TestAPictureIsKeptForTheStepsThatNameIt(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		p := pixlane.Pipeline{Device: devicetest.Open(t, pixlane.Options{Device: device}), Steps: []pixlane.Step{
			{Name: "one", Op: add(1)}, {Name: "eleven", Op: add(10)}, {Op: add(100)},
			{Name: "last", Op: op.Stats{}},
			{Name: "first", Op: op.Stats{}, From: "input"},
			{Name: "early", Op: op.Stats{}, From: "one"},
			{Op: add(20), From: "eleven", Region: image.Rect(1, 1, 3, 2)},
			{Name: "part", Op: op.Stats{}},
			{Name: "middle", Op: op.Stats{}, From: "eleven"},
		}}
		frame := filled(4, 2, pixel.Gray8, 5)
		must(t, p.Run(t.Context(), pixlane.Images(slices.Repeat([]pixel.Image{frame}, 6)...), func(r *pixlane.Result) error {
			for name, want := range map[string]float64{"last": 8 * 116, "first": 8 * 5, "early": 8 * 6, "part": 2 * 36, "middle": 8 * 16} {
				if got := r.Tables[name].([]pixlane.Stats)[0].Sum; got != want {
					t.Errorf("frame %d: %s sums to %v, want %v", r.Index, name, got, want)
				}
			}
			return nil
		}))
	})
}

func TestAStepRunsOnSeveralFramesUnlessInOrder(t *testing.T) {
	const depth = 3
	var together sync.WaitGroup
	together.Add(depth)
	var order []int
	p := pixlane.Pipeline{Device: openCPU(t), Depth: depth, Steps: []pixlane.Step{
		{Op: own(noPicture, func(_ context.Context, w *pixlane.Work) error {
			if w.Result().Index < depth { // none of these goes on until all have come
				together.Done()
				together.Wait()
			}
			return nil
		})},
		{InOrder: true, Op: own(noPicture, func(_ context.Context, w *pixlane.Work) error {
			order = append(order, w.Result().Index)
			return nil
		})},
	}}
	frames := slices.Repeat([]pixel.Image{filled(2, 2, pixel.Gray8, 0)}, 50)
	must(t, p.Run(t.Context(), pixlane.Images(frames...), func(*pixlane.Result) error { return nil }))
	if len(order) != len(frames) || !slices.IsSorted(order) {
		t.Errorf("the ordered step saw the frames as %v", order)
	}
}

func TestStepsThatCannotRun(t *testing.T) {
	d, failure := openCPU(t), errors.New("out of luck")
	var kept *pixlane.Frame
	keep := own(noPicture, func(_ context.Context, w *pixlane.Work) (err error) {
		_, kept, err = w.Frames()
		return err
	})
	useKept := own(noPicture, func(context.Context, *pixlane.Work) error { return errorOf(kept.Sums()) })
	for what, c := range map[string]struct {
		steps []pixlane.Step
		kind  error
		words []string
	}{
		"no operation":     {[]pixlane.Step{{}}, pixlane.ErrInvalid, []string{"no operation"}},
		"one name twice":   {[]pixlane.Step{{Name: "a", Op: add(1)}, {Name: "a", Op: add(1)}}, pixlane.ErrInvalid, []string{`"a"`, "taken"}},
		"a later picture":  {[]pixlane.Step{{Op: add(1), From: "b"}, {Name: "b", Op: add(1)}}, pixlane.ErrInvalid, []string{`"b"`}},
		"no picture":       {[]pixlane.Step{{Name: "s", Op: op.Stats{}}, {Op: add(1), From: "s"}}, pixlane.ErrInvalid, []string{"s makes no picture"}},
		"a region outside": {[]pixlane.Step{{Name: "s", Op: op.Stats{}, Region: image.Rect(2, 2, 9, 9)}}, pixlane.ErrMismatch, []string{"frame 0", "step s", "7x7"}},
		"a bad option":     {[]pixlane.Step{{Op: op.Histogram{Bins: -1}}}, pixlane.ErrInvalid, []string{"bins is -1", "from 1 to 65536"}},
		"too large a plan": {[]pixlane.Step{{Op: own(func(in pixlane.Picture) pixlane.Picture {
			in.Width, in.Height = 1<<16, 1<<16
			return in
		}, func(context.Context, *pixlane.Work) error { return nil })}}, pixlane.ErrTooLarge, nil},
		"its own error": {[]pixlane.Step{{Name: "s", Op: own(noPicture, func(context.Context, *pixlane.Work) error { return failure })}}, failure, []string{"step s: out of luck"}},
		"no table": {[]pixlane.Step{{Name: "s", Op: own(noPicture, func(_ context.Context, w *pixlane.Work) error {
			w.SetTable([]int{1})
			return nil
		})}}, pixlane.ErrInvalid, []string{"step s", "rows are structs, not int"}},
		"a frame that is kept": {[]pixlane.Step{{Op: keep}, {Op: useKept}}, pixlane.ErrClosed, []string{"ends with the step"}},
	} {
		err := pixlane.Pipeline{Device: d, Steps: c.steps}.Run(t.Context(), pixlane.Images(filled(4, 4, pixel.Gray8, 0)), func(*pixlane.Result) error { return nil })
		wantError(t, what, err, c.kind, c.words...)
	}
}

func TestApply(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		d := devicetest.Open(t, pixlane.Options{Device: device})
		src := get(d.NewFrame(3, 2, pixel.Gray8))
		must(t, src.Upload(pixel.Wrap([]byte{1, 2, 3, 4, 5, 6}, 3, 2, pixel.Gray)))
		picture, table, err := pixlane.Apply(t.Context(), rowSums, nil, src)
		must(t, err)
		if got := pixel.Samples[float32](download(picture).Pix); !slices.Equal(got, []float32{6, 15}) || !reflect.DeepEqual(table, []rowCount{{2}}) {
			t.Errorf("got %v and %v", got, table)
		}
		if same, _, err := pixlane.Apply(t.Context(), add(1), src, src); err != nil || same != src || download(src).Pix[5] != 7 {
			t.Errorf("in place: %v, %v", download(src).Pix, err)
		}
		_, _, err = pixlane.Apply(t.Context(), add(1), picture, src)
		wantError(t, "another destination", err, pixlane.ErrMismatch, "3x2 gray8", "1x2 gray32f")
		_, _, err = pixlane.Apply(t.Context(), op.Orient{Turn: 180}, src, src)
		wantError(t, "in place", err, pixlane.ErrInvalid, "in place")
	})
}
