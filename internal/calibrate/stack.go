// Package calibrate works out a flat-field correction from flat and dark frames, in float64, for every back end.
package calibrate

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// A Shape is what all the frames of one calibration have in common.
type Shape struct{ Width, Height, Colors int }

// ShapeOf returns an image's shape.
func ShapeOf(m pixel.Image) Shape { return Shape{m.Width, m.Height, m.Format.Layout().Colors()} }

func (s Shape) String() string {
	if s.Colors == 0 {
		return fmt.Sprintf("%dx%d", s.Width, s.Height)
	}
	return fmt.Sprintf("%dx%d %v", s.Width, s.Height, s.layout())
}

func (s Shape) layout() pixel.Layout {
	if s.Colors == 3 {
		return pixel.RGB
	}
	return pixel.Gray
}

func (s Shape) samples() int { return s.Width * s.Height * s.Colors }

// A Stack combines frames sample by sample. Its values run row by row, grey or red, green, blue.
type Stack struct {
	median bool
	shape  Shape
	count  int
	sums   []float64     // for the mean
	frames []pixel.Image // for the median
	err    error         // of NewStack, for New to report
}

// NewStack starts a stack that takes the median of its frames, or else their mean.
func NewStack(median bool, frames ...pixel.Image) *Stack {
	s := &Stack{median: median}
	for i, frame := range frames {
		if err := s.Add(frame); err != nil {
			s.err = fmt.Errorf("frame %d: %w", i, err)
			break
		}
	}
	return s
}

// A Source tells how many frames a stack had, and how they were combined.
type Source struct {
	Frames int  `json:"frames"`
	Median bool `json:"median,omitempty"`
}

func (s *Stack) source() Source {
	if s == nil {
		return Source{}
	}
	return Source{s.count, s.median}
}

// Add adds a frame, and keeps no reference to it.
func (s *Stack) Add(frame pixel.Image) error {
	if err := frame.Check(); err != nil {
		return err
	}
	if shape := ShapeOf(frame); s.count == 0 {
		s.shape = shape
	} else if shape != s.shape {
		return fmt.Errorf("%w: the frame is %v, but the ones before it are %v", fault.ErrMismatch, shape, s.shape)
	}
	s.count++
	if s.median {
		kept, err := pixel.New(frame.Width, frame.Height, s.shape.layout().With(frame.Format.Type()))
		s.frames = append(s.frames, kept)
		if err != nil {
			return err
		}
		return pixel.Copy(kept, frame)
	}
	if s.sums == nil {
		s.sums = make([]float64, s.shape.samples())
	}
	row := make([]float32, s.shape.Width*s.shape.Colors)
	for y := range frame.Height {
		if err := s.readRow(row, frame, y); err != nil {
			return err
		}
		for i, v := range row {
			s.sums[y*len(row)+i] += float64(v)
		}
	}
	return nil
}

func (s *Stack) readRow(row []float32, frame pixel.Image, y int) error {
	return pixel.Copy(pixel.Wrap(row, frame.Width, 1, s.shape.layout()), frame.Region(image.Rect(0, y, frame.Width, y+1)))
}

// combine returns the mean or the median of the frames, or nil for a nil stack.
func (s *Stack) combine() ([]float64, error) {
	if s == nil {
		return nil, nil
	}
	values := make([]float64, s.shape.samples())
	if !s.median {
		for i, sum := range s.sums {
			values[i] = sum / float64(s.count)
		}
		return values, nil
	}
	n := s.shape.Width * s.shape.Colors
	rows, column := make([]float32, n*s.count), make([]float32, s.count)
	for y := range s.shape.Height {
		for k, frame := range s.frames {
			if err := s.readRow(rows[k*n:][:n], frame, y); err != nil {
				return nil, err
			}
		}
		for i := range n {
			for k := range column {
				column[k] = rows[k*n+i]
			}
			values[y*n+i] = median(column)
		}
	}
	return values, nil
}

// median is NaN if any value is, as a mean would be.
func median(values []float32) float64 {
	slices.Sort(values)
	if first := float64(values[0]); math.IsNaN(first) {
		return first
	}
	return (float64(values[(len(values)-1)/2]) + float64(values[len(values)/2])) / 2
}
