package video

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

type reading struct {
	Info
	pix   []byte
	times []float64
	last  pixel.Image
	notes notes
	err   error
}

func read(t *testing.T, path string) (got reading) {
	t.Helper()
	r, err := Open(t.Context(), path)
	check(t, err)
	defer r.Close()
	got.Info = r.Info()
	for {
		var in pixlane.Input
		if got.err = r.Next(t.Context(), &in); got.err != nil {
			got.notes = r.Notes()
			return got
		}
		got.pix, got.times, got.last = append(got.pix, in.Image.Pix...), append(got.times, in.Time.Seconds()), in.Image
	}
}

const pattern = "-f lavfi -i testsrc2=64x48:r=25:d=1 "

func TestLosslessVideoIsReadExactly(t *testing.T) {
	studio(t)
	for _, c := range []struct {
		stored, raw string
		format      pixel.Format
		white       float64
	}{
		{"gray", "gray", pixel.Gray8, 255}, {"gray12le", "gray12le", pixel.Gray16, 4095}, {"gray16le", "gray16le", pixel.Gray16, 65535},
		{"bgr0", "rgb24", pixel.RGB8, 255}, {"bgra", "rgba", pixel.RGBA8, 255}, {"gbrp16le", "rgb48le", pixel.RGB16, 65535},
	} {
		want := ffmpegtest.Run(t, "-f lavfi -i testsrc=33x17:r=25:d=0.2 -pix_fmt "+c.raw+" -f rawvideo -")
		check(t, os.WriteFile("in.raw", want, 0o666))
		ffmpegtest.Run(t, "-y -f rawvideo -s 33x17 -pix_fmt "+c.raw+" -i in.raw -c:v ffv1 -pix_fmt "+c.stored+" in.mkv")
		got := read(t, "in.mkv")
		equal(t, []any{got.Width, got.Height, got.Format, got.Frames, got.FPS, got.err}, []any{33, 17, c.format, 5, 25.0, io.EOF})
		equal(t, []any{c.stored, got.last.WhiteLevel(), bytes.Equal(got.pix, want)}, []any{c.stored, c.white, true})
		wantSeconds(t, got.times, 0, 0.04, 0.08, 0.12, 0.16)
	}
}

func TestColorsFollowTheTags(t *testing.T) {
	studio(t)
	for _, c := range []struct{ matrix, tag, levels string }{{"bt709", "bt709", "tv"}, {"bt601", "smpte170m", "tv"}, {"bt709", "bt709", "pc"}} {
		ffmpegtest.Run(t, "-y -f lavfi -i color=0xC83214:32x32:d=0.04,format=rgb24 -vf scale=out_color_matrix="+c.matrix+":out_range="+c.levels+
			",format=yuv420p -colorspace "+c.tag+" -color_range "+c.levels+" -qp 0 in.mp4")
		img := read(t, "in.mp4").last
		for channel, want := range []float64{0xC8, 0x32, 0x14} {
			if got := img.At(16, 16, channel); math.Abs(got-want) > 2 {
				t.Errorf("%v: channel %d is %v, want %v", c, channel, got, want)
			}
		}
	}
}

func TestUnevenTimesAreKept(t *testing.T) {
	d := studio(t)
	w, err := Create(d, "in.mp4", 16, 16, Options{Encoder: "x264"})
	check(t, err)
	for _, ms := range []time.Duration{0, 1, 100, 2000} {
		check(t, w.Write(plain(t, d, 16, 16, 255), ms*time.Millisecond))
	}
	check(t, w.CloseAt(3*time.Second))
	got := read(t, "in.mp4")
	wantSeconds(t, got.times, 0, 0.001, 0.1, 2)
	equal(t, []any{got.Duration, slices.Min(got.pix), got.err}, []any{3 * time.Second, byte(255), io.EOF})
}

func TestVideosAsTheyAreSaved(t *testing.T) {
	studio(t)
	ffmpegtest.Run(t, pattern+"-f lavfi -i sine=d=1 -map 1 -map 0 sound.mp4")
	whole := read(t, "sound.mp4")
	frame := len(whole.pix) / 25
	ffmpegtest.Run(t, "-ss 0.4 -i sound.mp4 -c copy trimmed.mp4")
	ffmpegtest.Run(t, "-i sound.mp4 -an -c copy stream.ts -an -c copy bare.h264")
	for name, first := range map[string]int{"sound.mp4": 0, "trimmed.mp4": 10, "stream.ts": 0, "bare.h264": 0} {
		got := read(t, name)
		equal(t, []any{name, got.Frames, got.err, bytes.Equal(got.pix, whole.pix[first*frame:])}, []any{name, 25 - first, io.EOF, true})
		wantSeconds(t, got.times, whole.times[:25-first]...)
	}

	// A phone held upright stores its frames on their side, and a quarter turn in the track's matrix.
	file, err := os.ReadFile("sound.mp4")
	check(t, err)
	copy(file[bytes.LastIndex(file, []byte("tkhd"))+44:], "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xFF\xFF\x00\x00\x00\x00\x00\x00")
	check(t, os.WriteFile("upright.mp4", file, 0o666))
	upright := read(t, "upright.mp4")
	equal(t, []any{upright.Width, upright.Height, upright.err}, []any{48, 64, io.EOF})
	for channel := range 3 {
		if got, want := upright.last.At(47-44, 5, channel), whole.last.At(5, 44, channel); math.Abs(got-want) > 8 {
			t.Errorf("channel %d of a turned pixel is %v, want %v", channel, got, want)
		}
	}

	// A stream whose size changes, and whose clock starts again.
	ffmpegtest.Run(t, "-f lavfi -i testsrc2=32x32:r=25:d=1 -c:v libx264 small.h264")
	first, _ := os.ReadFile("bare.h264")
	second, _ := os.ReadFile("small.h264")
	check(t, os.WriteFile("both.h264", append(first, second...), 0o666))
	both := read(t, "both.h264")
	equal(t, []any{len(both.pix), slices.IsSorted(both.times), both.err}, []any{50 * frame, true, io.EOF})
}

func TestNamesAreOnlyNames(t *testing.T) {
	studio(t)
	names := []string{"-version", "-", "100%d.mp4", "it's [a, b];é.mp4"}
	if runtime.GOOS != "windows" {
		names = append(names, "pipe:0", "concat:a|b", "file:x", "two\nlines")
	}
	ffmpegtest.Run(t, pattern+"in.mp4")
	previous := "in.mp4"
	for _, name := range names {
		check(t, os.Rename(previous, name))
		got := read(t, name)
		equal(t, []any{name, len(got.times), got.err}, []any{name, 25, io.EOF})
		previous = name
	}
}

func TestBadVideos(t *testing.T) {
	studio(t)
	ffmpegtest.Run(t, pattern+"-movflags faststart whole.mp4")
	ffmpegtest.Run(t, "-f lavfi -i sine=d=0.1 sound.mp4")
	whole, err := os.ReadFile("whole.mp4")
	check(t, err)
	for name, content := range map[string][]byte{
		"cut.mp4": whole[:len(whole)-20], "empty.mp4": nil, "notes.txt": bytes.Repeat([]byte("Some notes.\n"), 500),
		"list.mp4": []byte("ffconcat version 1.0\nfile whole.mp4\n"),
	} {
		check(t, os.WriteFile(name, content, 0o666))
	}
	for name, kind := range map[string]error{
		"empty.mp4": imageio.ErrCorrupt, "notes.txt": imageio.ErrCorrupt, "list.mp4": imageio.ErrCorrupt, "sound.mp4": imageio.ErrUnsupported,
		"missing.mp4": fs.ErrNotExist, ".": pixlane.ErrInvalid,
	} {
		_, err := Open(t.Context(), name)
		wantError(t, err, kind, name)
	}
	cut := read(t, "cut.mp4")
	wantError(t, cut.err, imageio.ErrCorrupt, "cut.mp4")
	equal(t, len(cut.times) > 0, true)

	t.Setenv("PATH", "")
	_, err = Open(t.Context(), "whole.mp4")
	wantError(t, err, pixlane.ErrUnavailable, "whole.mp4", "apt install ffmpeg")
}

func TestStoppingEarly(t *testing.T) {
	d := studio(t)
	ffmpegtest.Run(t, "-f lavfi -i testsrc2=32x32:r=1000:d=3 -preset ultrafast long.mp4")
	interrupted := errors.New("interrupted")
	for _, how := range []string{"close", "cancel", "kill"} {
		r, err := Open(t.Context(), "long.mp4")
		check(t, err)
		ctx, cancel := context.WithCancelCause(t.Context())
		check(t, r.Next(ctx, new(pixlane.Input)))
		switch how {
		case "close":
			check(t, r.Close())
		case "cancel":
			cancel(interrupted)
		case "kill":
			r.decoder.(*ffmpegDecoder).process.Kill()
		}
		err = pixlane.Pipeline{Device: d}.Run(ctx, r, func(*pixlane.Result) error { return nil })
		wantError(t, err, map[string]error{"close": pixlane.ErrClosed, "cancel": interrupted}[how])
		cancel(nil)
		check(t, r.Close())
	}
}
