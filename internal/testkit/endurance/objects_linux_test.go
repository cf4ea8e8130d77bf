package endurance_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/internal/testkit/endurance"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/screen"
	"github.com/pixlane/pixlane/video"
)

// A bench is a device that stays open, and an image to work on.
type bench struct {
	*testing.T
	*endurance.Gauge
	name   string
	device *pixlane.Device
	img    pixel.Image
}

// newBench opens a device, which on a GPU is in the shared context.
func newBench(t *testing.T, name string) bench {
	b := bench{T: t, Gauge: endurance.NewGauge(t), name: name, img: noise(256, 160)}
	b.device = devicetest.Open(t, pixlane.Options{Device: name, SharedContext: true})
	return b
}

func noise(width, height int) pixel.Image {
	samples := make([]uint8, width*height)
	_, _ = rand.NewChaCha8([32]byte{}).Read(samples)
	return pixel.Wrap(samples, width, height, pixel.Gray)
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) close(objects ...io.Closer) {
	b.Helper()
	for _, object := range objects {
		b.must(object.Close())
	}
}

func (b bench) upload() *pixlane.Frame {
	frame, err := b.device.Upload(b.img)
	b.must(err)
	return frame
}

func (b bench) wantImage(frame *pixlane.Frame) {
	got, err := frame.Image()
	b.must(err)
	for y := range b.img.Height {
		if !bytes.Equal(got.Row(y), b.img.Row(y)) {
			b.Fatalf("row %d has changed", y)
		}
	}
}

// everyStage returns a pipeline that finds a pattern at (9, 5) in the image.
func (b bench) everyStage() pixlane.Pipeline {
	dark := pixel.Wrap(make([]uint8, len(b.img.Pix)), b.img.Width, b.img.Height, pixel.Gray)
	ff, err := b.device.NewFlatField(pixlane.Calibration{Dark: pixlane.Mean(dark)})
	b.must(err)
	pattern, err := b.device.NewPattern(b.img.Region(image.Rect(9, 5, 17, 13)), pixlane.PatternOptions{})
	b.must(err)
	return pixlane.Pipeline{Device: b.device, FlatField: ff, Stats: true, Pattern: pattern, Download: true}
}

func wantMatch(r *pixlane.Result) error {
	if len(r.Matches) != 1 || r.Matches[0].X != 9 || r.Matches[0].Y != 5 {
		return fmt.Errorf("frame %d has the matches %v", r.Index, r.Matches)
	}
	return nil
}

func TestLongMillionFrames(t *testing.T) {
	const frames, warmUp = 1_000_000, 50_000
	devicetest.OnEach(t, func(t *testing.T, device string) {
		b := newBench(t, device)
		b.img = noise(64, 32)
		// The readings are taken while the pipeline runs but is empty, since frames in flight hold scratch memory.
		var readings []endurance.Usage
		taken, empty := 0, make(chan struct{}, 1)
		readsAfter := func(n int) bool { return n == warmUp || n == frames }
		source := pixlane.SourceFunc(func(ctx context.Context, in *pixlane.Input) error {
			if readsAfter(taken) {
				select {
				case <-empty:
					readings = append(readings, b.Read())
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			if taken++; taken > frames {
				return io.EOF
			}
			in.Image = b.img
			return nil
		})
		b.must(b.everyStage().Run(t.Context(), source, func(r *pixlane.Result) error {
			if readsAfter(r.Index + 1) {
				empty <- struct{}{}
			}
			return wantMatch(r)
		}))
		b.WantLevel(readings[1].Minus(readings[0]))
	})
}

func TestLongThousandCycles(t *testing.T) {
	devicetest.OnEach(t, func(t *testing.T, device string) {
		run := func(kind string, test func(bench)) { t.Run(kind, func(t *testing.T) { test(newBench(t, device)) }) }
		run("frames", frames)
		run("pins", pins)
		run("calibrations,patterns,pipelines", pipelines)
		run("pyramids", pyramids)
		run("files", files)
		run("captures", captures)
		for _, codec := range video.Encoders() {
			run("encoders,"+codec, func(b bench) { encoders(b, codec) })
			run("writers,"+codec, func(b bench) { writers(b, codec) })
		}
		run("readers", readers)
		run("devices", func(b bench) { b.Thousand(func(int) { b.useAnotherDevice(true) }) })
	})
}

// The driver keeps some of the host's memory for each context that it has ever made, so ours are held against bare
// ones. They take turns, in case that changes with time. A context takes 0.2 to 0.3 s to make, so this runs for minutes.
func TestLongPrivateContexts(t *testing.T) {
	const rounds, each = 10, 100
	b := newBench(t, "cuda")
	gpu, err := cudriver.DeviceAt(0)
	b.must(err)
	bare := func(int) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		context, err := gpu.NewContext()
		b.must(err)
		b.must(cudriver.PopContext())
		b.must(context.Destroy())
	}
	ours := func(int) { b.useAnotherDevice(false) }
	b.Growth(10, func(i int) { bare(i); ours(i) })
	var excess endurance.Usage
	for range rounds {
		control, growth := b.Growth(each, bare), b.Growth(each, ours)
		t.Logf("%d bare contexts: %v", each, control)
		t.Logf("%d devices:       %v", each, growth)
		excess = excess.Plus(growth.Minus(control))
	}
	t.Logf("%d devices, less as many bare contexts:", rounds*each)
	b.WantLevel(excess)
}

// useAnotherDevice leaves its frame and its pin for the device to close.
func (b bench) useAnotherDevice(shared bool) {
	var err error
	b.device, err = pixlane.Open(pixlane.Options{Device: b.name, SharedContext: shared})
	b.must(err)
	frame := b.upload()
	_, err = b.device.Pin(b.img.Pix)
	b.must(err)
	_, err = frame.Sums()
	b.must(err)
	b.wantImage(frame)
	b.close(b.device)
}

func frames(b bench) {
	b.Thousand(func(int) {
		frame := b.upload()
		var memory pixlane.Memory
		b.must(frame.Borrow(func(lent pixlane.Memory) error {
			memory.Image, memory.Pointer = lent.Image, lent.Pointer
			return nil
		}))
		wrapped, err := b.device.Wrap(memory)
		b.must(err)
		region, err := wrapped.Region(b.img.Bounds())
		b.must(err)
		b.wantImage(region)
		b.close(region, wrapped, frame)
	})
}

func pins(b bench) {
	frame := b.upload()
	b.Thousand(func(int) {
		img := b.img
		img.Pix = bytes.Clone(img.Pix)
		pin, err := b.device.Pin(img.Pix)
		b.must(err)
		b.must(frame.Upload(img))
		b.close(pin)
	})
}

// pipelines ends every third run with an error.
func pipelines(b bench) {
	stop := errors.New("stop")
	b.Thousand(func(i int) {
		p := b.everyStage()
		p.Float, p.Scores, p.Depth = i%2 == 1, true, 2
		err := p.Run(b.Context(), pixlane.Images(b.img, b.img), func(r *pixlane.Result) error {
			if i%3 == 0 {
				return stop
			}
			return wantMatch(r)
		})
		if !errors.Is(err, stop) {
			b.must(err)
		}
		b.close(p.FlatField, p.Pattern)
	})
}

func pyramids(b bench) {
	frame, err := b.device.Upload(noise(64, 32))
	b.must(err)
	b.Thousand(func(int) {
		pattern, err := b.device.NewPattern(noise(64, 32).Region(image.Rect(9, 5, 21, 17)), pixlane.PatternOptions{Angle: pixlane.Range{Min: -5, Max: 5}})
		b.must(err)
		matches, _, err := pattern.Find(frame, pixlane.FindOptions{})
		b.must(err)
		b.must(wantMatch(&pixlane.Result{Matches: matches}))
		b.close(pattern)
	})
}

func files(b bench) {
	dir := b.TempDir()
	b.Thousand(func(i int) {
		name := filepath.Join(dir, []string{"a.tif", "a.npy", "a.png"}[i%3])
		out, err := media.Create(name, media.OutputOptions{Force: true})
		b.must(err)
		b.must(out.Write(b.img, nil))
		b.must(out.Commit())
		in, err := media.Open(b.Context(), []string{name}, media.InputOptions{})
		b.must(err)
		b.readOneFrame(in)
		b.close(in)
	})
}

// readOneFrame leaves the source with more to give, if it has more.
func (b bench) readOneFrame(source pixlane.Source) {
	enough := errors.New("enough")
	err := pixlane.Pipeline{Device: b.device, Stats: true}.Run(b.Context(), source, func(*pixlane.Result) error { return enough })
	if !errors.Is(err, enough) {
		b.Fatalf("no frame came: %v", err)
	}
}

func captures(b bench) {
	b.Setenv("DISPLAY", xvfb.Start(b, "320x240x24").Display)
	b.Thousand(func(int) {
		capture, err := screen.Open(b.device, screen.Options{FPS: 1000})
		b.must(err)
		b.readOneFrame(capture)
		b.close(capture)
	})
}

// encoders tries a codec that this machine lacks as well, since its buffers are made before it is refused.
func encoders(b bench, codec string) {
	frame, lacking := b.upload(), b.lacks(codec)
	if lacking != nil {
		b.Logf("only its refusal is tried: %v", lacking)
	}
	b.Thousand(func(int) {
		packets := 0
		encoder, err := video.NewEncoder(b.device, b.img.Width, b.img.Height, video.Options{Encoder: codec}, func(video.Packet) error {
			packets++
			return nil
		})
		if lacking != nil && errors.Is(err, pixlane.ErrUnavailable) {
			return
		}
		b.must(err)
		b.must(encoder.Encode(frame, 0))
		if b.close(encoder); packets != 1 {
			b.Fatalf("a frame made %d packets", packets)
		}
	})
}

func (b bench) lacks(codec string) error {
	err := video.Check(b.device, codec)
	if !errors.Is(err, pixlane.ErrUnavailable) {
		b.must(err)
	}
	return err
}

// recorder returns a function that writes a video of one frame to a path, or skips the test if the codec is lacking.
func (b bench) recorder(codec string) (path string, record func(int)) {
	if err := b.lacks(codec); err != nil {
		b.Skip(err)
	}
	frame, path := b.upload(), filepath.Join(b.TempDir(), "a.mp4")
	return path, func(int) {
		writer, err := video.Create(b.device, path, b.img.Width, b.img.Height, video.Options{Encoder: codec})
		b.must(err)
		b.must(writer.Write(frame, 0))
		b.close(writer)
	}
}

func writers(b bench, codec string) {
	_, record := b.recorder(codec)
	b.Thousand(record)
}

func readers(b bench) {
	if b.name != "cpu" {
		b.Skip("a reader holds nothing on a device")
	}
	path, record := b.recorder("x264")
	record(0)
	b.Thousand(func(int) {
		reader, err := video.Open(b.Context(), path)
		b.must(err)
		b.readOneFrame(reader)
		b.close(reader)
	})
}
