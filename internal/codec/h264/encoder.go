// Package h264 is what the H.264 encoders have in common.
package h264

import "github.com/pixlane/pixlane/internal/backend"

// Settings describe a stream: 4:2:0, limited-range BT.709 and tagged so, with no frames reordered.
type Settings struct {
	Width, Height int     // both even
	FPS           float64 // the nominal rate, which the bit rate is spread over
	// BitRate is the target in bits a second. If it is zero the stream has the constant quality Quantizer,
	// from 1, the best, to 51.
	BitRate, Quantizer int
	KeyInterval        int // the most frames from one keyframe to the next
	// Live lets an encoder give up some compression to keep pace.
	Live bool
	// Interrupt is closed when the user no longer wants to wait for another program that does nothing.
	Interrupt <-chan struct{}
}

// An Emit receives the access unit of each frame, in order and one at a time, perhaps on another goroutine.
// The unit is in Annex B form and valid until Emit returns. A keyframe's starts with the SPS and the PPS.
type Emit func(unit []byte) error

// An Encoder turns pictures into access units. Its calls are made one at a time, from any goroutine.
// After an error it can only be closed, since the pictures after a lost one could not be decoded.
type Encoder interface {
	// Encode takes an NV12 picture on the encoder's device: a gray8 surface of Width × (Height × 3/2), with a row of
	// interleaved Cb and Cr below for every two of luma. It has finished with the surface when it returns.
	Encode(nv12 backend.Surface) error
	// Close emits what is left, and frees the encoder.
	Close() error
}

// A Keyer is an Encoder that can put a keyframe anywhere.
type Keyer interface {
	Encoder
	// RequestKey makes the next picture a keyframe.
	RequestKey()
}
