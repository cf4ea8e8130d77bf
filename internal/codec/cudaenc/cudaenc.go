// Package cudaenc encodes H.264 on a GPU's own cores, in the High profile or Constrained Baseline.
//
// The back end's kernels code each picture as one slice. Here are the parts that need no pixels: the headers, the
// level and the choice of quantisers. Clause numbers are those of ITU-T H.264.
package cudaenc

import (
	"errors"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/codec/h264"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/fault"
)

type encoder struct {
	life  *core.Life
	coder backend.SliceCoder
	emit  h264.Emit

	tools         backend.SliceTools
	keyInterval   int
	level         level
	parameterSets []byte
	rate          *rateControl
	scene         scene

	next position
	unit []byte
}

// New opens an encoder for pictures on the GPU d. Where it cannot make the stream, the error wraps fault.ErrUnavailable.
// Each Encode emits its picture's access unit before it returns. The encoder is also an h264.Tuner.
func New(d *core.Device, s h264.Settings, emit h264.Emit) (_ h264.Encoder, err error) {
	if columns, rows := macroblocks(s); max(s.Width, s.Height) > backend.MaxSliceSide || columns*rows > backend.MaxSliceMacroblocks {
		return nil, fault.New(fault.ErrUnavailable,
			"it takes at most 4096 pixels a side and the area of 4096x2304, and the video is %dx%d", s.Width, s.Height)
	}
	l := levelFor(s)
	e := &encoder{emit: emit, tools: toolsFor(s), keyInterval: s.KeyInterval, level: l, parameterSets: parameterSets(s, l), rate: newRateControl(s, l)}
	e.life, err = d.Adopt("the encoder", func() (func() error, error) {
		if err := d.WithRoom(func() (err error) {
			e.coder, err = d.Backend.(backend.SliceDevice).NewSliceCoder(s.Width, s.Height, e.tools)
			return err
		}); err != nil {
			return nil, err
		}
		return e.coder.Close, nil
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func toolsFor(s h264.Settings) backend.SliceTools {
	thorough := s.Preset != h264.Fast
	return backend.SliceTools{Thorough: thorough, High: thorough && s.Profile != h264.Baseline}
}

func (e *encoder) RequestKey() { e.next.sinceKey = 0 }

// Tune refuses a rate that is beyond the level, which the parameter sets have promised.
func (e *encoder) Tune(bitRate int) bool {
	if e.rate.settings.BitRate == 0 || bitRate > 1000*e.level.kilobitRate {
		return false
	}
	e.rate.aim(bitRate)
	return true
}

func (e *encoder) Encode(nv12 backend.Surface) error {
	if err := e.life.Enter(); err != nil {
		return err
	}
	defer e.life.Leave()
	p := e.next
	quantizer := e.rate.choose(p)
	s := p.slice(quantizer, e.level, e.tools)
	if e.tools.Thorough {
		s.Cuts = &e.scene
	}
	slice, err := e.coder.Code(nv12, s)
	for ; ; slice, err = e.coder.Recode(p.slice(quantizer, e.level, e.tools)) {
		switch {
		case errors.Is(err, backend.ErrCut):
			p.sinceKey = 0
			quantizer = e.rate.choose(p)
		case errors.Is(err, backend.ErrSliceTooLong) && quantizer < worstQuantizer:
			quantizer = min(quantizer+6, worstQuantizer)
		case err != nil:
			return err
		default:
			e.unit = append(p.appendStart(e.unit[:0], e.parameterSets), slice...)
			coarser := e.rate.review(quantizer, 8*len(e.unit))
			if coarser == quantizer {
				return e.finish(p, quantizer)
			}
			quantizer = coarser
		}
	}
}

// finish sends out the unit of the picture at p.
func (e *encoder) finish(p position, quantizer int) error {
	e.rate.record(p, quantizer, 8*len(e.unit))
	if p.sinceKey == 0 {
		e.next.keys++
	}
	e.next.sinceKey = (p.sinceKey + 1) % e.keyInterval
	return e.emit(e.unit)
}

func (e *encoder) Close() error { return e.life.Close() }
