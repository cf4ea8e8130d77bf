package main

// #include "pixlane.h"
import "C"

import (
	"math"
	"sync"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/video"
)

// An encoder is a [video.Encoder] or a [video.Writer].
type encoder struct {
	notes   notes
	name    string
	encode  func(*pixlane.Frame, time.Duration) error
	dropped func() int
	finish  func() error
	blame   int // the kind of its own failures
	// These are nil if the packets go to a file.
	packets *packets
	stream  *video.Encoder
}

func (*encoder) kind() kind { return encoderKind }

func (*encoder) closesFirst() {}

func (e *encoder) Close() error { return blame(e.blame, e.finish()) }

func (e *encoder) properties() values {
	return values{"name": e.name, "dropped": float64(e.dropped()), "notes": e.notes.text()}
}

func (e *encoder) options(h handle) video.Options {
	o := optionsFor(h, "encoder", "profile", "preset", "fps", "quality", "bit_rate", "key_interval", "live", "max_delay")
	// Go would take 0 for the default, and a user of x264 means lossless by it.
	if q := o.optional("quality"); q != nil && !(*q >= 1 && *q <= 51) {
		fail(C.PXL_INVALID, "the quality is %v; it must be from 1, the best, to 51", *q)
	}
	return video.Options{
		Encoder: o.text("encoder"), FPS: o.number("fps"), Quality: o.whole("quality", 1, 51), BitRate: o.whole("bit_rate", 1000, 2e9),
		KeyInterval: o.whole("key_interval", 1, math.MaxInt32), Live: o.flag("live"), Note: e.notes.add,
		Profile: o.text("profile"), Preset: o.text("preset"), MaxDelay: duration("max_delay", o.number("max_delay")),
	}
}

func (e *encoder) needStream() {
	if e.packets == nil {
		fail(C.PXL_INVALID, "this encoder's packets go to its MP4 file; pxl_encoder_create makes one for streaming")
	}
}

func duration(name string, seconds float64) time.Duration {
	const most = 4e9 // so that the difference of two fits
	if !(seconds >= 0 && seconds <= most) {
		fail(C.PXL_INVALID, "%s is %v; it counts seconds, from 0 to %.0f", name, seconds, most)
	}
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

func pxlEncoderCreate(h handle, width, height int, opts handle) (object, handle) {
	e := &encoder{blame: C.PXL_UNAVAILABLE, packets: newPackets()}
	d, options := get[*device]("device", h), e.options(opts)
	e.packets.prompt = options.MaxDelay > 0
	stream, err := video.NewEncoder(d.Device, width, height, options, e.packets.put)
	check(blame(e.blame, err))
	e.name, e.encode, e.dropped, e.stream = stream.Name(), stream.Encode, stream.Dropped, stream
	e.finish = sync.OnceValue(func() error {
		e.packets.change(func() { e.packets.prompt = false })
		defer e.packets.end()
		return stream.Close()
	})
	return e, h
}

func pxlEncoderCreateMp4(h handle, path address, width, height int, opts handle) (object, handle) {
	d, name, e := get[*device]("device", h), getText("path", path), &encoder{blame: C.PXL_FILE}
	file, err := video.Create(d.Device, name, width, height, e.options(opts))
	check(blame(e.blame, err))
	e.name, e.dropped, e.finish = file.Encoder(), file.Dropped, sync.OnceValue(file.Close)
	// The first frame replaces the file, which may have been opened as a source by then.
	spare := sync.OnceFunc(func() { spareInputs(name) })
	e.encode = func(f *pixlane.Frame, t time.Duration) error {
		spare()
		return file.Write(f, t)
	}
	return e, h
}

func pxlEncode(h, src handle, seconds float64) {
	e, f, t := get[*encoder]("encoder", h), use("frame", src), duration("time", seconds)
	if e.packets != nil {
		e.packets.checkRoom()
	}
	check(blame(e.blame, e.encode(f.Frame, t)))
}

func pxlEncoderFetch(h handle, wait float64, data address, length int, sizeAt, timeAt, keyAt address) {
	e := get[*encoder]("encoder", h)
	size, seconds, key := result[int]("size", sizeAt), result[float64]("time", timeAt), result[C.int]("key", keyAt)
	*size, *seconds, *key = 0, 0, 0
	vet("data", data, 1, writing)
	e.needStream()
	e.packets.take(duration("wait", wait), func(p video.Packet) {
		*size = len(p.Data)
		copy(results[byte]("data", data, length, len(p.Data)), p.Data)
		if *seconds = p.Time.Seconds(); p.Key {
			*key = 1
		}
	})
}

func pxlEncoderRequestKey(h handle) {
	e := get[*encoder]("encoder", h)
	e.needStream()
	e.stream.RequestKey()
}

func pxlEncoderSetBitRate(h handle, bitRate int) {
	e := get[*encoder]("encoder", h)
	e.needStream()
	check(e.stream.SetBitRate(bitRate))
}

func pxlEncoderFinish(h handle) { check(get[*encoder]("encoder", h).Close()) }
