package pixlane_test

import (
	"errors"
	"image"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

func TestWhiteLevelComesWithThePixels(t *testing.T) {
	d := openCPU(t)
	twelve := filled(4, 4, pixel.Gray16, 7)
	twelve.White = 4095
	f := get(d.Upload(twelve))
	region := get(f.Region(image.Rect(1, 1, 3, 3)))
	got := []float64{f.WhiteLevel(), region.WhiteLevel(), get(region.Image()).White}
	must(t, f.Upload(filled(4, 4, pixel.Gray16, 7)))
	got = append(got, f.WhiteLevel(), region.WhiteLevel(), get(d.NewFrame(1, 1, pixel.RGB32F)).WhiteLevel())
	if want := []float64{4095, 4095, 4095, 65535, 65535, math.Inf(1)}; !slices.Equal(got, want) {
		t.Errorf("got the white levels %v, want %v", got, want)
	}
}

func TestBorrow(t *testing.T) {
	f := get(openCPU(t).NewFrame(6, 5, pixel.Gray16))
	mine := errors.New("mine")
	err := get(f.Region(image.Rect(2, 1, 5, 4))).Borrow(func(m pixlane.Memory) error {
		if m.Width != 3 || m.Height != 3 || m.Format != pixel.Gray16 || m.Pointer|m.Context|m.Stream != 0 {
			t.Errorf("got %#v", m)
		}
		m.Set(1, 2, 0, 999)
		return mine
	})
	if got := get(f.Image()).At(3, 3, 0); got != 999 || !errors.Is(err, mine) {
		t.Errorf("got the pixel %v and the error %v, want what the borrower wrote and returned", got, err)
	}
}

// Calibrations and patterns keep nothing of the images that they are made from.
func TestInputsAreCopied(t *testing.T) {
	d := openCPU(t)
	flat, marks := pixel.Wrap([]uint8{10, 30, 20}, 3, 1, pixel.Gray), pixel.Wrap([]uint8{0, 0, 1}, 3, 1, pixel.Gray)
	p := get(d.NewPattern(flat, pixlane.PatternOptions{}))
	reference := pixlane.Median(flat)
	clear(flat.Pix)
	ff := get(d.NewFlatField(pixlane.Calibration{Flat: reference, BadPixels: marks, Repair: true}))
	clear(marks.Pix)
	must(t, reference.Add(flat))

	f := get(d.Upload(pixel.Wrap([]uint8{30, 90, 60}, 3, 1, pixel.Gray)))
	if matches, _, err := p.Find(f, pixlane.FindOptions{}); err != nil || len(matches) != 1 {
		t.Errorf("got %v and %v, want one match", matches, err)
	}
	must(t, ff.Correct(f, f))
	if got := get(f.Image()).Pix; !slices.Equal(got, []uint8{60, 60, 60}) {
		t.Errorf("got %v, want an even 60", got)
	}
}

func TestReferenceTakesFramesFromManyGoroutines(t *testing.T) {
	d, dark := openCPU(t), new(pixlane.Reference)
	var all sync.WaitGroup
	for i := range 9 {
		all.Go(func() {
			err := dark.Add(filled(5, 5, pixel.Gray8, float64(10*i)))
			if err := errors.Join(err, errorOf(d.NewFlatField(pixlane.Calibration{Dark: dark}))); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	wantError(t, "a frame of another size", dark.Add(filled(4, 5, pixel.Gray8, 0)), pixlane.ErrMismatch)
	img := filled(5, 5, pixel.Gray8, 100)
	must(t, get(d.NewFlatField(pixlane.Calibration{Dark: dark})).CorrectImage(img, img))
	if got := img.At(4, 4, 0); got != 60 {
		t.Errorf("got %v, want 100 less the mean of 40", got)
	}
}

func TestMeanDoesNotGrowWithItsFrames(t *testing.T) {
	img := speckled(256, 256, pixel.Gray16)
	mean := pixlane.Mean(img)
	if bytes := allocated(func() { must(t, mean.Add(img)) }); bytes > uint64(len(img.Pix)/4) {
		t.Errorf("adding a frame of %d bytes allocated %d", len(img.Pix), bytes)
	}
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	img := speckled(701, 403, pixel.RGB16)
	results := func(threads int) (all []any) {
		d := get(pixlane.Open(pixlane.Options{Device: "cpu", Threads: threads}))
		defer d.Close()
		p := pixlane.Pipeline{
			Device: d, FlatField: get(d.NewFlatField(pixlane.Calibration{Flat: pixlane.Mean(img), Offset: 3, Repair: true})),
			Pattern: get(d.NewPattern(speckled(20, 15, pixel.Gray8), pixlane.PatternOptions{})), Find: pixlane.FindOptions{Threshold: new(0.1)},
			Balance: &pixlane.BalanceOptions{}, Stats: true, Histogram: &pixlane.HistogramOptions{}, Download: true, Scores: true,
		}
		raw := img
		raw.Stride = -img.Stride
		must(t, p.Run(t.Context(), pixlane.Images(raw), func(r *pixlane.Result) error {
			all = []any{slices.Clone(r.Image.Pix), r.Gains, r.Stats, r.Histogram, slices.Clone(r.Scores.Pix), r.Matches}
			return nil
		}))
		return all
	}
	want := results(1)
	for _, threads := range []int{3, 64} {
		for i, got := range results(threads) {
			if !reflect.DeepEqual(got, want[i]) {
				t.Errorf("with %d threads, result %d (%T) differs from one thread's", threads, i, got)
			}
		}
	}
}
