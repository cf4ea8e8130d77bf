package cudaenc_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/codec/cudaenc"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

var must = cudaenc.Must

// stripes returns a frame of black, white and red, which move on by one place with each n.
func stripes(t *testing.T, d *pixlane.Device, width, height, n int) *pixlane.Frame {
	var samples []uint8
	for i := range width * height {
		samples = append(samples, [][]uint8{{0, 0, 0}, {255, 255, 255}, {255, 0, 0}}[(i%width*3/width+n)%3]...)
	}
	f, err := d.Upload(pixel.Wrap(samples, width, height, pixel.RGB))
	must(t, err)
	return f
}

func TestAnMP4OfAnOddSize(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	ffmpegtest.Require(t)
	path := filepath.Join(t.TempDir(), "a.mp4")
	w, err := video.Create(d, path, 101, 51, video.Options{Encoder: "cuda", KeyInterval: 3})
	must(t, err)
	for n := range 5 {
		must(t, w.Write(stripes(t, d, 101, 51, n), time.Duration(n)*time.Second))
	}
	must(t, w.Close())
	v := ffmpegtest.Probe(t, path)
	if v.Width != 102 || v.Height != 52 || v.Range != "tv" || v.Matrix+v.Transfer+v.Primaries != "bt709bt709bt709" ||
		!slices.Equal(v.Keys, []int{0, 3}) || !slices.Equal(v.Times, []float64{0, 1, 2, 3, 4}) {
		t.Errorf("the video is %+v", v)
	}
	for n, p := range v.Decode(t) {
		for i, x := range []int{5, 50, 101} {
			if got, want := p.At(x, 51), [][3]int{ffmpegtest.Black, ffmpegtest.White, ffmpegtest.Red}[(i+n)%3]; !ffmpegtest.Near(got, want, 2) {
				t.Errorf("column %d of frame %d is %v, want %v", x, n, got, want)
			}
		}
	}
}

func TestAViewerCanJoinAtARequestedKeyframe(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	var keys []int
	var tail []byte
	e, err := video.NewEncoder(d, 48, 32, video.Options{Encoder: "cuda", KeyInterval: 4}, func(p video.Packet) error {
		if p.Key {
			keys = append(keys, int(p.Time))
		}
		if p.Time >= 2 {
			tail = append(tail, p.Data...)
		}
		return nil
	})
	must(t, err)
	for n := range 9 {
		if n == 2 || n == 3 {
			e.RequestKey()
		}
		must(t, e.Encode(stripes(t, d, 48, 32, n), time.Duration(n)))
	}
	must(t, e.Close())
	if want := []int{0, 2, 3, 7}; !slices.Equal(keys, want) {
		t.Errorf("the keyframes are %v, want %v", keys, want)
	}
	ffmpegtest.Require(t)
	path := filepath.Join(t.TempDir(), "tail.h264")
	must(t, os.WriteFile(path, tail, 0o666))
	if pictures := ffmpegtest.Probe(t, path).Decode(t); len(pictures) != 7 || !ffmpegtest.Near(pictures[0].At(0, 0), ffmpegtest.Red, 2) {
		t.Errorf("the viewer sees %d frames, of which the first is not red", len(pictures))
	}
}

func TestChoiceOfEncoder(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	must(t, video.Check(d, "cuda"))
	discard := func(video.Packet) error { return nil }
	for _, size := range [][2]int{{4098, 16}, {4096, 2306}} {
		_, err := video.NewEncoder(d, size[0], size[1], video.Options{Encoder: "cuda"}, discard)
		if !errors.Is(err, pixlane.ErrUnavailable) || !strings.Contains(err.Error(), "4096x2304") {
			t.Errorf("for %v the error is %v", size, err)
		}
	}
	if video.Check(d, "nvenc") == nil {
		t.Skip("this GPU has NVENC, which comes first")
	}
	var note string
	e, err := video.NewEncoder(d, 256, 256, video.Options{Note: func(text string) { note = text }}, discard)
	must(t, err)
	must(t, e.Close())
	if !strings.HasPrefix(note, "encoding with cuda; nvenc cannot be used on cuda:0") || strings.Count(note, "cannot be used") != 1 {
		t.Errorf("the note is %q", note)
	}
}

// Programs that named cuda before it had the High profile may have viewers that play nothing else.
func TestTheProfileIsChosen(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	const baseline, high = 66, 100
	for _, c := range []struct {
		video.Options
		stream, file byte
	}{
		{video.Options{}, baseline, high},
		{video.Options{Profile: "baseline"}, baseline, baseline},
		{video.Options{Profile: "high"}, high, high},
		{video.Options{Preset: "fast"}, baseline, baseline},
		{video.Options{Preset: "fast", Profile: "high"}, high, high},
	} {
		var stream byte
		c.Encoder = "cuda"
		e, err := video.NewEncoder(d, 16, 16, c.Options, func(p video.Packet) error {
			stream = p.Data[5]
			return nil
		})
		must(t, err)
		path := filepath.Join(t.TempDir(), "a.mp4")
		w, err := video.Create(d, path, 16, 16, c.Options)
		must(t, err)
		f := stripes(t, d, 16, 16, 0)
		must(t, errors.Join(e.Encode(f, 0), e.Close(), w.Write(f, 0), w.Close()))
		content, err := os.ReadFile(path)
		must(t, err)
		if _, record, _ := strings.Cut(string(content), "avcC"); stream != c.stream || record[1] != c.file {
			t.Errorf("with %+v a stream has the profile %d and a file %d, want %d and %d", c.Options, stream, record[1], c.stream, c.file)
		}
	}
}

func TestTheDeviceMayBeClosedFirst(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	e, err := video.NewEncoder(d, 48, 32, video.Options{Encoder: "cuda"}, func(video.Packet) error { return nil })
	must(t, err)
	f := stripes(t, d, 48, 32, 0)
	must(t, errors.Join(e.Encode(f, 0), e.Encode(f, 1), d.Close()))
	if err := e.Close(); err != nil && !errors.Is(err, pixlane.ErrClosed) {
		t.Error(err)
	}
	if err := e.Encode(f, 2); !errors.Is(err, pixlane.ErrClosed) {
		t.Errorf("the error is %v", err)
	}
}

// A rate that the level allows needs no keyframe. One beyond it, and the first after a constant quality, start a new stream.
func TestTheBitRateChanges(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	const span = 40
	rates := []int{0, 48e3, 16e3, 100e3}
	var keys []int
	var stream []byte
	bits := make([]int, len(rates))
	e, err := video.NewEncoder(d, 48, 32, video.Options{Encoder: "cuda", FPS: 10, KeyInterval: 1000}, func(p video.Packet) error {
		if p.Key {
			keys = append(keys, int(p.Time))
		}
		bits[p.Time/span] += 8 * len(p.Data)
		stream = append(stream, p.Data...)
		return nil
	})
	must(t, err)
	random, samples := rand.NewChaCha8([32]byte{}), make([]uint8, 48*32)
	for n := span - 1; n < span*len(rates); n++ {
		if n%span == 0 {
			must(t, e.SetBitRate(rates[n/span]))
		}
		_, _ = random.Read(samples)
		f, err := d.Upload(pixel.Wrap(samples, 48, 32, pixel.Gray))
		must(t, err)
		must(t, errors.Join(e.Encode(f, time.Duration(n)), f.Close()))
	}
	must(t, e.Close())
	if want := []int{span - 1, span, 3 * span}; !slices.Equal(keys, want) {
		t.Errorf("the keyframes are %v, want %v", keys, want)
	}
	for i, want := range rates[1:] {
		if got := bits[i+1] * 10 / span; got < want*8/10 || got > want*12/10 {
			t.Errorf("the bit rate is %d, want %d", got, want)
		}
	}
	ffmpegtest.Require(t)
	path := filepath.Join(t.TempDir(), "a.h264")
	must(t, os.WriteFile(path, stream, 0o666))
	if n := len(ffmpegtest.Probe(t, path).Decode(t)); n != 3*span+1 {
		t.Errorf("%d frames decode", n)
	}
}

func TestKeyframesDifferAcrossANewBitRate(t *testing.T) {
	d := cudaenc.OpenGPU(t)
	ffmpegtest.Require(t)
	var stream []byte
	e, err := video.NewEncoder(d, 48, 32, video.Options{Encoder: "cuda"}, func(p video.Packet) error {
		stream = append(stream, p.Data...)
		return nil
	})
	must(t, err)
	for n, rate := range []int{50e3, 1e6, 30e6} { // each beyond the level of the last
		must(t, errors.Join(e.SetBitRate(rate), e.Encode(stripes(t, d, 48, 32, n), time.Duration(n))))
	}
	must(t, e.Close())
	ffmpegtest.WantKeysApart(t, stream, 3)
}
