package cuda_test

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

func noise(width, height int, format pixel.Format) pixel.Image {
	img, _ := pixel.New(width, height, format)
	_, _ = rand.NewChaCha8([32]byte{byte(width)}).Read(img.Pix)
	return img
}

// exercise does some of everything, stops at the first error, and closes only the device.
func exercise(shared bool) (results []any, err error) {
	d, err := pixlane.Open(pixlane.Options{Device: "cuda", Kernels: "dp4a", SharedContext: shared})
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, d.Close()) }()
	img := noise(8, 6, pixel.RGB8)
	ff, err := d.NewFlatField(pixlane.Calibration{Flat: pixlane.Mean(img), Offset: 3})
	if err != nil {
		return nil, err
	}
	if err := ff.CorrectImage(noise(8, 6, pixel.RGB8), img); err != nil {
		return nil, err
	}
	img = noise(8, 6, pixel.RGB8)
	if _, err := d.Pin(img.Pix); err != nil {
		return nil, err
	}
	pattern, err := d.NewPattern(noise(3, 2, pixel.Gray8), pixlane.PatternOptions{})
	if err != nil {
		return nil, err
	}
	// This pattern is large enough for its last climb to be a call of its own.
	part := noise(36, 30, pixel.Gray8)
	turned, err := d.NewPattern(part, pixlane.PatternOptions{Search: pixlane.Pyramid})
	if err != nil {
		return nil, err
	}
	frame, err := d.Upload(part)
	if err != nil {
		return nil, err
	}
	matches, _, err := turned.Find(frame, pixlane.FindOptions{})
	if results = append(results, matches); err != nil {
		return nil, err
	}
	for _, float := range []bool{false, true} {
		p := pixlane.Pipeline{Device: d, Float: float, Depth: 1, Pattern: pattern, Find: pixlane.FindOptions{Threshold: new(0.0)}}
		if !float {
			p.FlatField, p.Stats, p.Histogram, p.Download = ff, true, &pixlane.HistogramOptions{}, true
		}
		if err := p.Run(context.Background(), pixlane.Images(img), func(r *pixlane.Result) error {
			results = append(results, r.Stats, r.Histogram, r.Matches, string(r.Image.Pix))
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Whichever call fails, the result is an error that names it or, where there is a way round, the right one.
func TestEachDriverCallFailsInTurn(t *testing.T) {
	needEmulator(t)
	const outOfMemory = 2
	want, err := exercise(false)
	must(t, err)
	reported := 0
	for n := uintptr(1); ; n++ {
		callDriver(t, "emulatorFail", n, outOfMemory)
		got, err := exercise(false)
		if callDriver(t, "emulatorFail", 0, 0) > 0 {
			break
		}
		driver, named := errors.AsType[*pixlane.DriverError](err)
		switch {
		case err == nil && !reflect.DeepEqual(got, want):
			t.Fatalf("call %d failed, and the results are silently wrong", n)
		case err != nil && (!named || driver.Name != "CUDA_ERROR_OUT_OF_MEMORY" || !errors.Is(err, pixlane.ErrOutOfMemory)):
			t.Fatalf("call %d failed, and the error is %v", n, err)
		case err != nil:
			reported++
		}
	}
	if reported < 100 {
		t.Errorf("only %d failures were reported", reported)
	}
}

// Nothing else frees what is left in the shared context.
func TestCloseLeavesNothingInTheSharedContext(t *testing.T) {
	needEmulator(t)
	_, err := pixlane.Devices()
	must(t, err)
	before := callDriver(t, "emulatorLive")
	_, err = exercise(true)
	must(t, err)
	if after := callDriver(t, "emulatorLive"); after != before {
		t.Errorf("%d allocations are left", after-before)
	}
}

func TestLosingTheGPUEndsAPipeline(t *testing.T) {
	needEmulator(t)
	goroutines := runtime.NumGoroutine()
	d, err := pixlane.Open(pixlane.Options{Device: "cuda"})
	must(t, err)
	img := noise(16, 4, pixel.Gray8)
	var taken, released atomic.Int64
	endless := pixlane.SourceFunc(func(_ context.Context, in *pixlane.Input) error {
		taken.Add(1)
		in.Image, in.Release = img, func() { released.Add(1) }
		return nil
	})
	const illegalAddress = 700
	callDriver(t, "emulatorFail", 200, illegalAddress)
	defer callDriver(t, "emulatorFail", 0, 0)
	err = pixlane.Pipeline{Device: d, Stats: true, Download: true}.Run(context.Background(), endless, func(*pixlane.Result) error { return nil })
	wantError(t, err, pixlane.ErrDeviceLost, "restart the process")
	wantError(t, d.Close(), pixlane.ErrDeviceLost, "")
	for runtime.NumGoroutine() > goroutines { // a leak shows as the test's timeout
		runtime.Gosched()
	}
	if taken.Load() != released.Load() {
		t.Errorf("%d frames were taken and %d released", taken.Load(), released.Load())
	}
}

func TestTheDeviceOutlivesALackOfMemory(t *testing.T) {
	needEmulator(t)
	d, img := open(t, false), noise(16, 4, pixel.Gray8)
	f, _ := foreign(t, d, img)
	_, err := d.NewFrame(1<<15, 1<<15, pixel.RGBA32F)
	wantError(t, err, pixlane.ErrOutOfMemory, "cuMemAlloc(bytes=17179869184)")
	wantPixels(t, f, img)
	again, _ := foreign(t, d, img)
	wantPixels(t, again, img)
}

func TestIdleScratchMemoryGivesWay(t *testing.T) {
	needEmulator(t)
	for name, create := range map[string]func(*pixlane.Device) (io.Closer, error){
		"a flat field": func(d *pixlane.Device) (io.Closer, error) {
			return d.NewFlatField(pixlane.Calibration{Flat: pixlane.Mean(noise(64, 64, pixel.Gray8))})
		},
		"a pyramid pattern": func(d *pixlane.Device) (io.Closer, error) {
			return d.NewPattern(noise(36, 30, pixel.Gray8), pixlane.PatternOptions{Search: pixlane.Pyramid})
		},
		"an encoder": func(d *pixlane.Device) (io.Closer, error) {
			return video.NewEncoder(d, 64, 64, video.Options{Encoder: "cuda"}, func(video.Packet) error { return nil })
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, false)
			// Signed samples are corrected in a scratch frame.
			ff, err := d.NewFlatField(pixlane.Calibration{})
			must(t, err)
			must(t, ff.CorrectImage(noise(256, 256, pixel.Gray32F), noise(256, 256, pixel.Gray.With(pixel.Int16))))
			callDriver(t, "emulatorRoom", 8<<10) // enough for the encoder's first picture
			defer callDriver(t, "emulatorRoom", math.MaxInt64)
			made, err := create(d)
			must(t, err)
			must(t, made.Close())
		})
	}
}

func TestAPatternKeepsLittleForFramesOfManySizes(t *testing.T) {
	needEmulator(t)
	d := open(t, false)
	// Float frames are always matched by transforms, whose tiles follow the frame's size.
	pattern, err := d.NewPattern(noise(60, 60, pixel.Gray8), pixlane.PatternOptions{})
	must(t, err)
	var live []int
	for _, size := range []image.Point{{64, 64}, {128, 64}, {64, 128}, {128, 128}, {256, 64}} {
		f, err := d.NewFrame(size.X, size.Y, pixel.Gray32F)
		must(t, err)
		scores, err := d.NewFrame(size.X-59, size.Y-59, pixel.Gray32F)
		must(t, err)
		must(t, f.Upload(floats(noise(size.X, size.Y, pixel.Gray8))))
		must(t, errors.Join(pattern.Scores(scores, f), f.Close(), scores.Close()))
		live = append(live, callDriver(t, "emulatorLive"))
	}
	if live[1] <= live[0] || live[len(live)-1] > live[1] {
		t.Errorf("after each size there are %v allocations; want those for two sizes from the second on", live)
	}
}

func floats(img pixel.Image) pixel.Image {
	wide, _ := pixel.New(img.Width, img.Height, pixel.Gray32F)
	_ = pixel.Copy(wide, img)
	return wide
}

func TestAForgottenPinIsHarmless(t *testing.T) {
	needEmulator(t)
	d, err := pixlane.Open(pixlane.Options{Device: "cuda"})
	must(t, err)
	_, err = d.Pin(make([]byte, 1<<20))
	must(t, err)
	// The runtime would panic in a finaliser. They run one at a time, so a later one shows that it has not.
	for range 3 {
		finalized := make(chan struct{})
		runtime.SetFinalizer(new([64]byte), func(*[64]byte) { close(finalized) })
		runtime.GC()
		<-finalized
	}
}
