package stream

import (
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/format/mp4"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

func TestJoinersSeeAStillSourceAndCostNoKeyframe(t *testing.T) {
	s := start(t, video.Options{KeyInterval: 1000, FPS: 0.01})
	show(t, s, small, 1)
	show(t, s, small, 2)
	first := s.Watch()
	packets := upTo(t, first, 2)
	for n := 3; n < 23; n++ {
		late := s.Watch()
		if got := upTo(t, late, n-1); !slices.Equal(joined(got), joined(packets)) {
			t.Fatalf("a joiner got %d packets, which are not the %d so far", len(got), len(packets))
		}
		show(t, s, small, n)
		packets = append(packets, upTo(t, first, n)...)
	}
	if len(packets) != 21 || !packets[0].Key || slices.ContainsFunc(packets[1:], func(p video.Packet) bool { return p.Key }) {
		t.Errorf("want a keyframe and 20 others; got %d packets", len(packets))
	}
	wantPictures(t, save(t, "a.h264", joined(packets)), packets)
	if got := s.Stats(); got != (Stats{Viewers: 21}) {
		t.Errorf("got %+v", got)
	}
	show(t, s, small, 23)
	check(t, s.Close())
	upTo(t, first, 23)
	for _, v := range []*Viewer{first, s.Watch()} {
		if _, err := v.Next(soon(t)); !errors.Is(err, io.EOF) {
			t.Errorf("after the end: %v", err)
		}
	}
}

func TestSegmentsPlayAcrossAChangeOfSize(t *testing.T) {
	s := start(t, video.Options{KeyInterval: 3})
	v := s.Watch()
	var segmenter mp4.Segmenter
	var end time.Duration
	for i, size := range []image.Point{small, {101, 75}} {
		var packets []video.Packet
		for n := 10 * i; n < 10*i+7; n++ {
			show(t, s, size, n)
			packets = append(packets, upTo(t, v, n)...)
		}
		var file []byte
		packets = slices.DeleteFunc(packets, func(p video.Packet) bool { return p.Time < time.Duration(10*i)*time.Millisecond })
		for j, p := range packets {
			segment, err := segmenter.Add(p.Data, 40*time.Millisecond)
			check(t, err)
			if (segment.Header != nil) != (j == 0) || strings.HasPrefix(segment.Codec, "avc1.42c0") != (j == 0) || segment.Start != end {
				t.Fatalf("segment %d starts at %v, with the codec %q and a header of %d bytes", j, segment.Start, segment.Codec, len(segment.Header))
			}
			file, end = slices.Concat(file, segment.Header, segment.Fragment), end+40*time.Millisecond
		}
		wantPictures(t, save(t, "a.mp4", file), packets)
	}
}

func TestKeyframesDifferAcrossAChangeOfSize(t *testing.T) {
	s := start(t, video.Options{FPS: 0.01})
	v := s.Watch()
	var packets []video.Packet
	for n := range 3 {
		show(t, s, small.Mul(n+1), n)
		packets = append(packets, upTo(t, v, n)...)
	}
	ffmpegtest.WantKeysApart(t, joined(packets), 3)
}

func TestWhatAJoinerNeedsIsBounded(t *testing.T) {
	s := start(t, video.Options{KeyInterval: 1 << 30, FPS: 0.01})
	v := s.Watch()
	for n := range groupPackets + 5 {
		show(t, s, small, n)
		upTo(t, v, n)
	}
	if packets := upTo(t, s.Watch(), groupPackets+4); len(packets) != 5 || !packets[0].Key {
		t.Errorf("a joiner got %d packets", len(packets))
	}
}

func TestTheBitRateChangesForTheViewers(t *testing.T) {
	s := start(t, video.Options{Quality: 1})
	img, err := pixel.New(256, 256, pixel.Gray8)
	check(t, err)
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	v := s.Watch()
	write(t, s, img, 0)
	fine := upTo(t, v, 0)[0]
	if err := s.SetBitRate(1); !errors.Is(err, pixlane.ErrInvalid) {
		t.Errorf("got %v", err)
	}
	check(t, s.SetBitRate(100_000))
	write(t, s, img, 1)
	for _, p := range upTo(t, v, 1) {
		if p.Time > 0 && len(p.Data) > len(fine.Data)/4 {
			t.Errorf("a frame had %d bytes, and now has %d", len(fine.Data), len(p.Data))
		}
	}
}

func TestMisuse(t *testing.T) {
	s := start(t, video.Options{})
	show(t, s, small, 5)
	own, err := s.device.NewFrame(2, 2, pixel.Gray8)
	check(t, err)
	foreign, err := devicetest.Open(t, pixlane.Options{Device: "cpu"}).NewFrame(2, 2, pixel.Gray8)
	check(t, err)
	want := func(err, kind error) {
		t.Helper()
		if !errors.Is(err, kind) {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
	want(s.Write(nil, time.Second), pixlane.ErrInvalid)
	want(s.Write(own, 0), pixlane.ErrInvalid)
	want(s.Write(foreign, time.Second), pixlane.ErrMismatch)
	v := s.Watch()
	upTo(t, v, 5) // none of that has cost the picture
	v.Close()
	_, err = v.Next(soon(t))
	want(err, pixlane.ErrClosed)
	check(t, s.Close())
	want(s.Write(own, time.Second), pixlane.ErrClosed)
	_, err = New(s.device, video.Options{Quality: 99})
	want(err, pixlane.ErrInvalid)
}
