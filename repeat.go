package pixlane

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/pixlane/pixlane/pixel"
)

// A memory is what a slot keeps of a frame, in case the next is the same.
type memory struct {
	input  identity
	result Result
	frame  *Frame // the last picture
}

// An identity is all of an input that results depend on, if its Version stands for its pixels.
type identity struct {
	version               uint64
	pix                   *byte
	width, height, stride int
	format                pixel.Format
	white                 float64
	frame                 *Frame
	bayer                 Bayer
	flatField             *FlatField
}

// identity is zero for an input that is always processed.
func (in *Input) identity() identity {
	if in.Version == 0 || in.Raw.Format != "" {
		return identity{}
	}
	m := in.Image
	return identity{in.Version, unsafe.SliceData(m.Pix), m.Width, m.Height, m.Stride, m.Format, m.White, in.Frame, in.Bayer, in.FlatField}
}

// repeats reports whether the frame that has just been read may get the result of the one before.
func (r *run) repeats(version uint64) bool {
	same := version != 0 && version == r.version
	r.version = version
	return same && !r.keepsState
}

func (s *slot) remember() {
	if s.last.input = s.input.identity(); s.last.input != (identity{}) {
		s.last.result = s.result.clone()
	}
}

// repeat emits the latest result again, from the slot that has its pictures.
func (s *slot) repeat(ctx context.Context, index int) error {
	if err := s.load(); err != nil {
		return err
	}
	in, from := &s.input, s.latest
	if id := in.identity(); id != from.last.input || id == (identity{}) {
		if err := s.compute(ctx, index); err != nil {
			return err
		}
		return s.deliver(s)
	}
	from.result = from.last.result.clone()
	from.result.Index, from.result.Name, from.result.Time, from.result.Tag = index, in.Name, in.Time, in.Tag
	from.lend(from.last.frame)
	if from != s {
		defer from.finish()
	}
	return s.deliver(from)
}

// deliver emits a slot's result as that of this one's input.
func (s *slot) deliver(from *slot) error {
	r := &from.result
	r.Laps = s.laps
	if r.Stale = s.input.Stale; r.Stale {
		r.Matches, r.More = nil, false
		for name, rows := range r.Tables {
			if v := reflect.ValueOf(rows); v.Kind() == reflect.Slice {
				r.Tables[name] = v.Slice3(0, 0, 0).Interface()
			}
		}
	}
	s.latest = from
	return s.emit(r)
}

// clone copies all that a callback may keep, and so may change.
func (r Result) clone() Result {
	r.Gains, r.Stats, r.Matches = slices.Clone(r.Gains), slices.Clone(r.Stats), slices.Clone(r.Matches)
	r.Histogram.Counts = slices.Clone(r.Histogram.Counts)
	for i, bins := range r.Histogram.Counts {
		r.Histogram.Counts[i] = slices.Clone(bins)
	}
	r.Tables = maps.Clone(r.Tables)
	for name, rows := range r.Tables {
		r.Tables[name] = cloneRows(rows)
	}
	return r
}

func cloneRows(rows any) any {
	if v := reflect.ValueOf(rows); v.Kind() == reflect.Slice {
		return reflect.AppendSlice(v.Slice3(0, 0, 0), v).Interface()
	}
	return rows
}
