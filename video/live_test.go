package video

import (
	"bytes"
	"image"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/format/mp4"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

// The pipes to and from FFmpeg have room for all of these frames.
func TestFramesAreDroppedBeforeASlowReceiver(t *testing.T) {
	d := studio(t)
	const frames = 50
	held := make(chan struct{})
	var kept []int
	var stream []byte
	e, err := NewEncoder(d, 64, 48, Options{Encoder: "x264", Live: true, MaxDelay: time.Millisecond}, func(p Packet) error {
		<-held
		kept, stream = append(kept, int(p.Time)), append(stream, p.Data...)
		return nil
	})
	check(t, err)
	for i := range frames {
		check(t, e.Encode(plain(t, d, 64, 48, float64(5*i)), time.Duration(i)))
		time.Sleep(2 * time.Millisecond)
	}
	close(held)
	check(t, e.Close())
	if len(kept) > 3 || kept[len(kept)-1] != frames-1 || len(kept)+e.Dropped() != frames {
		t.Fatalf("got the frames %v, and %d dropped; want at most two old ones, and the newest", kept, e.Dropped())
	}
	pictures := ffmpegtest.Probe(t, save(t, "a.h264", stream)).Decode(t)
	equal(t, len(pictures), len(kept))
	wantColor(t, pictures[len(pictures)-1], 32, 24, lumaOf(5*(frames-1)))
}

func TestTheDelayIsBounded(t *testing.T) {
	useSlowCodec(t)
	for _, bound := range []time.Duration{20 * time.Millisecond, 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			d, err := pixlane.Open(pixlane.Options{Device: "cpu", Threads: 1})
			check(t, err)
			defer d.Close()
			start, longest := time.Now(), time.Duration(0)
			e, err := NewEncoder(d, 2, 2, Options{Live: true, MaxDelay: bound}, func(p Packet) error {
				longest = max(longest, time.Since(start)-p.Time-100*time.Millisecond)
				return nil
			})
			check(t, err)
			for range 500 {
				check(t, e.Encode(plain(t, d, 2, 2, 0), time.Since(start)))
				time.Sleep(10 * time.Millisecond)
			}
			time.Sleep(bound) // after which the last may wait longer
			check(t, e.Close())
			if longest < bound-10*time.Millisecond || longest > bound+100*time.Millisecond {
				t.Errorf("with a bound of %v, frames waited for %v", bound, longest)
			}
		})
	}
}

// waves encodes a moving pattern at 25 frames a second, with a call of before for each.
func waves(t *testing.T, opts Options, frames int, before func(e *Encoder, n int)) (packets []Packet) {
	d := studio(t)
	opts.Encoder, opts.FPS = "x264", 25
	e, err := NewEncoder(d, 160, 120, opts, func(p Packet) error {
		p.Data = slices.Clone(p.Data)
		packets = append(packets, p)
		return nil
	})
	check(t, err)
	for n := range frames {
		before(e, n)
		check(t, e.Encode(paint(t, d, 160, 120, pixel.Gray8, func(p image.Point) [3]float64 {
			return [3]float64{128 + 100*math.Sin(float64(p.X*p.Y+n*n)/200+float64(n*p.X)/90)}
		}), time.Duration(n)))
	}
	check(t, e.Close())
	return packets
}

func wantRate(t *testing.T, packets []Packet, want float64) {
	t.Helper()
	size := 0
	for _, p := range packets {
		size += len(p.Data)
	}
	if got := float64(size) * 8 * 25 / float64(len(packets)); got < 0.75*want || got > 1.25*want {
		t.Errorf("the bit rate is %.0f, want %.0f", got, want)
	}
}

func TestManyRequestsKeepOneStreamAndItsRate(t *testing.T) {
	requested := func(n int) bool { return n%3 == 0 || n == 7 }
	packets := waves(t, Options{BitRate: 200e3}, 100, func(e *Encoder, n int) {
		if requested(n) {
			e.RequestKey()
		}
	})
	wantRate(t, packets, 200e3)
	for n, p := range packets {
		// x264 signs the first frame of a stream.
		equal(t, []any{n, p.Key, bytes.Contains(p.Data, []byte("x264 - core"))}, []any{n, requested(n), n == 0})
	}
	var sps h264.SPS
	check(t, sps.Unmarshal(mp4.Split(packets[99].Data)[0]))
	equal(t, sps.FPS(), 25.0)
}

func TestTheBitRateChanges(t *testing.T) {
	packets := waves(t, Options{Quality: 40}, 210, func(e *Encoder, n int) {
		if n >= 10 {
			check(t, e.SetBitRate([]int{400e3, 100e3}[(n-10)/100]))
		}
	})
	wantRate(t, packets[10:110], 400e3)
	wantRate(t, packets[110:], 100e3)
	var stream []byte
	for n, p := range packets {
		stream = append(stream, p.Data...)
		equal(t, p.Time, time.Duration(n))
	}
	equal(t, len(ffmpegtest.Probe(t, save(t, "a.h264", stream)).Decode(t)), 210)
}

func TestKeyframesDifferAcrossANewBitRate(t *testing.T) {
	for _, profile := range []string{"baseline", "high"} {
		var stream []byte
		for _, p := range waves(t, Options{KeyInterval: 1, Profile: profile}, 7, func(e *Encoder, n int) {
			check(t, e.SetBitRate([]int{1e6, 2e6, 3e6, 4e6, 4e6, 4e6, 5e6}[n]))
		}) {
			stream = append(stream, p.Data...)
		}
		ffmpegtest.WantKeysApart(t, stream, 7)
		equal(t, len(ffmpegtest.Probe(t, save(t, "a.h264", stream)).Decode(t)), 7)
	}
}
