package video

import (
	"errors"
	"image"
	"io"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

// film writes frames at 30 a second, and returns what FFmpeg makes of them.
func film(t *testing.T, d *pixlane.Device, opts Options, frames ...*pixlane.Frame) ffmpegtest.Video {
	t.Helper()
	opts.Encoder = "x264"
	w, err := Create(d, "out.mp4", frames[0].Bounds().Dx(), frames[0].Bounds().Dy(), opts)
	check(t, err)
	for i, f := range frames {
		check(t, w.Write(f, time.Duration(i)*time.Second/30))
	}
	check(t, w.Close())
	equal(t, []any{w.Encoder(), w.Dropped()}, []any{"x264", 0})
	return ffmpegtest.Probe(t, "out.mp4")
}

func TestColorsAndTags(t *testing.T) {
	patches := [][3]float64{{0, 0, 0}, {1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for _, name := range []string{"cpu", "cuda"} {
		t.Run(name, func(t *testing.T) {
			studio(t)
			d := open(t, name)
			var frames []*pixlane.Frame
			for format, white := range map[pixel.Format]float64{pixel.BGRA8: 255, pixel.RGB8: 255, pixel.RGB16: 65535, pixel.BGR32F: 1} {
				frames = append(frames, paint(t, d, 32*len(patches)+2, 32, format, func(p image.Point) [3]float64 {
					c := patches[min(p.X/32, len(patches)-1)]
					return [3]float64{c[0] * white, c[1] * white, c[2] * white}
				}))
			}
			var told notes
			v := film(t, d, Options{Quality: 1, Note: told.add}, frames...)
			told.want(t, "video has 8 bits")
			equal(t, []string{v.Codec, v.Format, v.Range, v.Matrix, v.Transfer, v.Primaries}, []string{"h264", "yuv420p", "tv", "bt709", "bt709", "bt709"})
			for _, p := range v.Decode(t) {
				for i, want := range [][3]int{ffmpegtest.Black, ffmpegtest.White, ffmpegtest.Red, ffmpegtest.Green, ffmpegtest.Blue} {
					equal(t, p.At(32*i+16, 16), want)
				}
			}
		})
	}
}

func TestOddSizesArePadded(t *testing.T) {
	d := studio(t)
	for size, want := range map[image.Point]image.Point{{641, 481}: {642, 482}, {1, 1}: {2, 2}, {4, 3}: {4, 4}} {
		var told notes
		v := film(t, d, Options{Note: told.add}, plain(t, d, size.X, size.Y, 255))
		equal(t, image.Pt(v.Width, v.Height), want)
		wantColor(t, v.Decode(t)[0], want.X-1, want.Y-1, ffmpegtest.White)
		told.want(t, "padded")
	}
}

func TestChangeOfSize(t *testing.T) {
	d := studio(t)
	var told notes
	v := film(t, d, Options{Quality: 1, Note: told.add}, plain(t, d, 64, 64, 255), plain(t, d, 32, 100, 255), plain(t, d, 100, 100, 255))
	pictures := v.Decode(t)
	equal(t, []int{v.Width, v.Height, len(pictures)}, []int{64, 64, 3})
	wantColor(t, pictures[1], 16, 60, ffmpegtest.White)
	wantColor(t, pictures[1], 48, 16, ffmpegtest.Black)
	wantColor(t, pictures[2], 60, 60, ffmpegtest.White)
	told.want(t, "from 64x64 to 32x100")
}

func TestRealTiming(t *testing.T) {
	d := studio(t)
	const start, ms = time.Hour, time.Millisecond
	for _, c := range []struct {
		times    []time.Duration
		end      time.Duration
		want     []float64
		duration float64
	}{
		{[]time.Duration{0, 100 * ms, 2000 * ms}, 3000 * ms, []float64{0, 0.1, 2}, 3},
		{[]time.Duration{0}, 1500 * ms, []float64{0}, 1.5},
		{[]time.Duration{0, 0, 500 * ms}, 0, []float64{0, 1 / 90000.0, 0.5}, 0.6},
	} {
		w, err := Create(d, "out.mp4", 16, 16, Options{Encoder: "x264", FPS: 10})
		check(t, err)
		for _, at := range c.times {
			check(t, w.Write(plain(t, d, 16, 16, 0), start+at))
		}
		check(t, w.CloseAt(start+c.end))
		v := ffmpegtest.Probe(t, "out.mp4")
		wantSeconds(t, append(v.Times, v.Duration), append(c.want, c.duration)...)
	}
}

func TestQualityBitRateAndKeyframes(t *testing.T) {
	d := studio(t)
	var frames []*pixlane.Frame
	for i := range 120 {
		frames = append(frames, noise(t, d, 64, uint64(i)))
	}
	bitRate := func(opts Options) (float64, []int) {
		v := film(t, d, opts, frames...)
		info, err := os.Stat(v.Path)
		check(t, err)
		return float64(info.Size()*8) / v.Duration, v.Keys
	}
	good, _ := bitRate(Options{Quality: 10})
	if poor, _ := bitRate(Options{Quality: 40}); good < 2*poor {
		t.Errorf("quality 10 takes %v bits a second, and 40 takes %v", good, poor)
	}
	for _, target := range []float64{100e3, 300e3} {
		if got, _ := bitRate(Options{BitRate: int(target)}); got < 0.7*target || got > 1.3*target {
			t.Errorf("got %v bits a second, want about %v", got, target)
		}
	}
	for i := range frames {
		frames[i] = frames[0] // a change of scene would add keyframes
	}
	_, keys := bitRate(Options{})
	equal(t, keys, []int{0, 60})
	_, keys = bitRate(Options{KeyInterval: 50})
	equal(t, keys, []int{0, 50, 100})
}

// Of two calls of Close, the one that learns of the stream's failure need not be the one that finishes the file.
func TestAFailureIsReportedWhenCloseIsOvertaken(t *testing.T) {
	w, err := Create(studio(t), "out.mp4", 16, 16, Options{})
	check(t, err)
	failure := w.encoder.queue.fail(errors.New("failure"))
	check(t, w.file.Close())
	w.file = nil // as the other call leaves it
	wantError(t, w.Close(), failure)
}

func TestNoFrameNoChange(t *testing.T) {
	d := studio(t)
	check(t, os.WriteFile("old.mp4", []byte("earlier"), 0o666))
	for _, name := range []string{"old.mp4", "new.mp4"} {
		w, err := Create(d, name, 16, 16, Options{})
		check(t, err)
		check(t, w.Close())
		check(t, w.Close())
		wantError(t, w.Write(plain(t, d, 16, 16, 0), 0), pixlane.ErrClosed)
	}
	old, _ := os.ReadFile("old.mp4")
	equal(t, string(old), "earlier")
	_, err := os.Stat("new.mp4")
	wantError(t, err, fs.ErrNotExist)
	_, err = Create(d, "missing/out.mp4", 16, 16, Options{})
	wantError(t, err, fs.ErrNotExist, "missing/out.mp4")
}

// A recording may end at any moment, which leaves the file as it is then.
func TestAFilePlaysWhileItGrowsAndIsIndexedAtItsEnd(t *testing.T) {
	d := studio(t)
	w, err := Create(d, "out.mp4", 16, 16, Options{Encoder: "x264", FPS: 10, KeyInterval: 5, Quality: 1})
	check(t, err)
	for i := range 30 {
		check(t, w.Write(plain(t, d, 16, 16, float64(8*i)), time.Duration(i)*time.Second/10))
	}
	check(t, w.encoder.Close())
	check(t, w.track.Flush())
	growing := load(t, "out.mp4")
	check(t, w.Close())
	finished := load(t, "out.mp4")
	index := finished[len(growing):]
	for name, file := range map[string][]byte{
		"growing": growing, "half an index": slices.Concat(growing, index[:len(index)/2]), "an unused index": slices.Concat(growing, index), "finished": finished,
	} {
		got := read(t, save(t, name, file))
		equal(t, []any{name, len(got.times), got.Duration, got.err, got.notes}, []any{name, 30, 3 * time.Second, io.EOF, notes(nil)})
	}

	// Only an index tells of the frames in advance.
	equal(t, ffmpegtest.Probe(t, "out.mp4").Declared, 30)
	sought := ffmpegtest.Run(t, "-ss 2.2 -i out.mp4 -frames:v 1 -f rawvideo -")
	equal(t, int(sought[0]), lumaOf(8 * 22)[0])
}
