package pixlane_test

import (
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/pixel"
)

// A bench is one of everything, on a device of its own.
type bench struct {
	device  *pixlane.Device
	frame   *pixlane.Frame
	flat    *pixlane.FlatField
	pattern *pixlane.Pattern
	pin     *pixlane.Pin
	image   pixel.Image
}

func newBench(t *testing.T, device string) bench {
	d, img := devicetest.Open(t, pixlane.Options{Device: device}), speckled(64, 48, pixel.RGB8)
	return bench{
		device: d, image: img, frame: get(d.Upload(img)), pin: get(d.Pin(img.Pix)),
		flat:    get(d.NewFlatField(pixlane.Calibration{Flat: pixlane.Mean(filled(64, 48, pixel.RGB16, 900))})),
		pattern: get(d.NewPattern(img.Region(image.Rect(20, 10, 29, 17)), pixlane.PatternOptions{Gray: true})),
	}
}

// lent reads borrowed pixels as their borrower would.
func lent(m pixlane.Memory) (pixel.Image, error) {
	if m.Pointer == 0 {
		return m.Image, nil
	}
	img, stream := get(pixel.New(m.Width, m.Height, m.Format)), cudriver.Stream(m.Stream)
	host := get(cudriver.AllocHost(len(img.Pix)))
	err := errors.Join(stream.Copy(cudriver.Transfer{
		Host: host, HostStride: img.Stride, Device: cudriver.Address(m.Pointer), DeviceStride: m.Stride,
		Width: len(img.Row(0)), Height: img.Height,
	}), stream.Wait())
	copy(img.Pix, host)
	return img, errors.Join(err, cudriver.FreeHost(host))
}

// A call uses some of a bench's things, and checks its result.
type call struct {
	name string
	uses []io.Closer
	do   func() error
}

func (b bench) calls(t *testing.T) []call {
	same := func(got pixel.Image, err error) error {
		if err == nil && !slices.Equal(got.Pix, b.image.Pix) {
			return errors.New("the pixels are wrong")
		}
		return err
	}
	// into gives a stage a destination of its own.
	into := func(width, height int, format pixel.Format, stage func(dst *pixlane.Frame) error) (pixel.Image, error) {
		dst, err := b.device.NewFrame(width, height, format)
		if err != nil {
			return pixel.Image{}, err
		}
		defer dst.Close()
		if err := stage(dst); err != nil {
			return pixel.Image{}, err
		}
		return dst.Image()
	}
	keeps := func(stage func(dst, src *pixlane.Frame) error) func() error {
		return func() error {
			return same(into(64, 48, pixel.RGB8, func(dst *pixlane.Frame) error { return stage(dst, b.frame) }))
		}
	}
	run := func(p pixlane.Pipeline, in pixlane.Source) error {
		p.Device, p.Download = b.device, true
		return p.Run(t.Context(), in, func(r *pixlane.Result) error { return same(r.Image, nil) })
	}
	region := get(b.frame.Region(image.Rect(3, 3, 40, 40)))
	frame := []io.Closer{b.frame}
	return []call{
		{"NewFrame", nil, func() error { return errorOf(b.device.NewFrame(3, 3, pixel.Gray8)) }},
		{"NewFlatField", nil, func() error { return errorOf(b.device.NewFlatField(pixlane.Calibration{})) }},
		{"NewPattern", nil, func() error { return errorOf(b.device.NewPattern(b.image, pixlane.PatternOptions{})) }},
		{"Pin", nil, func() error { return errorOf(b.device.Pin(make([]byte, 64))) }},
		{"Upload", nil, keeps(func(dst, _ *pixlane.Frame) error { return dst.Upload(b.image) })},
		{"Image", frame, func() error { return same(b.frame.Image()) }},
		{"Download", frame, func() error { return b.frame.Download(get(pixel.New(64, 48, pixel.RGB8))) }},
		{"Region", frame, func() error { return errorOf(b.frame.Region(image.Rect(0, 0, 1, 1))) }},
		{"Borrow", frame, func() error { return b.frame.Borrow(func(m pixlane.Memory) error { return same(lent(m)) }) }},
		{"Copy", frame, keeps(pixlane.Copy)},
		{"Sums", frame, func() error { return errorOf(b.frame.Sums()) }},
		{"Stats of a region", frame, func() error { return errorOf(region.Stats()) }},
		{"Histogram", frame, func() error { return errorOf(b.frame.Histogram(pixlane.HistogramOptions{})) }},
		{"Balance", frame, func() error {
			return errorOf(into(64, 48, pixel.RGB8, func(dst *pixlane.Frame) error {
				return errorOf(pixlane.Balance(dst, b.frame, pixlane.BalanceOptions{}))
			}))
		}},
		{"Correct", []io.Closer{b.frame, b.flat}, keeps(b.flat.Correct)},
		{"CorrectImage", []io.Closer{b.flat}, func() error {
			dst := get(pixel.New(64, 48, pixel.RGB8))
			return same(dst, b.flat.CorrectImage(dst, b.image))
		}},
		{"Scores", []io.Closer{b.frame, b.pattern}, func() error {
			return errorOf(into(56, 42, pixel.Gray32F, func(dst *pixlane.Frame) error { return b.pattern.Scores(dst, b.frame) }))
		}},
		{"Find", []io.Closer{b.frame, b.pattern}, func() error {
			matches, _, err := b.pattern.Find(region, pixlane.FindOptions{})
			if want := []pixlane.Match{{X: 20, Y: 10, CX: 24, CY: 13, Scale: 1, Score: 1, Visible: 1, Contrast: 1, Width: 9, Height: 7}}; err == nil && !slices.Equal(matches, want) {
				return fmt.Errorf("got %v, want %v", matches, want)
			}
			return err
		}},
		{"an empty pipeline", nil, func() error { return run(pixlane.Pipeline{}, pixlane.Images(b.image)) }},
		{"a pipeline of a frame", frame, func() error { return run(pixlane.Pipeline{}, frames(b.frame)) }},
		{"a full pipeline", []io.Closer{b.flat, b.pattern}, func() error {
			return run(pixlane.Pipeline{FlatField: b.flat, Pattern: b.pattern, Stats: true}, pixlane.Images(b.image, b.image, b.image))
		}},
	}
}

func (b bench) closers() []io.Closer { return []io.Closer{b.device, b.frame, b.flat, b.pattern, b.pin} }

func TestUseAfterClose(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		for i := range newBench(t, device).closers() {
			b := newBench(t, device)
			calls, closed := b.calls(t), b.closers()[i]
			must(t, closed.Close())
			must(t, closed.Close())
			for _, c := range calls {
				what := fmt.Sprintf("%s after closing the %T", c.name, closed)
				if err := c.do(); closed == b.device || slices.Contains(c.uses, closed) {
					wantError(t, what, err, pixlane.ErrClosed)
				} else if err != nil {
					t.Errorf("%s: %v", what, err)
				}
			}
			for _, c := range b.closers() {
				must(t, c.Close())
			}
			if got := fmt.Sprint(b.frame, b.frame.Bounds(), b.pattern.Size(), b.flat.BadSamples()); got != "64x48 rgb8 (0,0)-(64,48) (9,7) 0" {
				t.Errorf("closed things describe themselves as %q", got)
			}
		}
	})
}

func TestClosingARegionLeavesItsFrame(t *testing.T) {
	f := get(openCPU(t).NewFrame(8, 8, pixel.Gray8))
	outer := get(f.Region(image.Rect(1, 1, 7, 7)))
	inner := get(outer.Region(image.Rect(2, 2, 4, 4)))
	must(t, outer.Close())
	wantError(t, "the region", errorOf(outer.Sums()), pixlane.ErrClosed, "region")
	wantError(t, "a region of the region", errorOf(inner.Sums()), pixlane.ErrClosed)
	must(t, errorOf(f.Sums()))
}

func TestCloseDuringACall(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		b := newBench(t, device)
		must(t, b.frame.Borrow(func(m pixlane.Memory) error {
			must(t, b.frame.Close())
			must(t, b.device.Close())
			wantError(t, "a later call", errorOf(b.frame.Sums()), pixlane.ErrClosed)
			if !slices.Equal(get(lent(m)).Pix, b.image.Pix) {
				t.Error("the borrowed pixels changed")
			}
			return nil
		}))
	})
}

func TestGoroutinesShareADevice(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		var all sync.WaitGroup
		for _, c := range newBench(t, device).calls(t) {
			for range 3 {
				all.Go(func() {
					for range 10 {
						if err := c.do(); err != nil {
							t.Errorf("%s: %v", c.name, err)
						}
					}
				})
			}
		}
		all.Wait()
	})
}

// Every call either gives the right result or says that something was closed.
func TestCloseRacesWithCalls(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		for round := range 30 {
			b := newBench(t, device)
			var started, all sync.WaitGroup
			for _, c := range b.calls(t) {
				started.Add(1)
				all.Go(func() {
					started.Done()
					for range 5 {
						if err := c.do(); err != nil && !errors.Is(err, pixlane.ErrClosed) {
							t.Errorf("%s: %v", c.name, err)
						}
					}
				})
			}
			started.Wait()
			for _, c := range b.closers()[round%5:] {
				all.Go(func() {
					if err := c.Close(); err != nil {
						t.Error(err)
					}
				})
			}
			all.Wait()
		}
	})
}
