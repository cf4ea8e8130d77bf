// Package pnm reads the Netpbm formats PBM, PGM and PPM, binary and plain. A file may hold several images.
package pnm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// The magic number alone is too likely at the start of a note, so a comment or a size must follow.
var start = regexp.MustCompile(`^P[1-6]\s*#|^P[1-6]\s+\d+\s+[\d#]`)

// Detect reports whether head is the start of a PNM file.
func Detect(head string) bool { return start.MatchString(head) }

// Open finds the images in a file.
func Open(f raster.File) (raster.Stack, error) {
	count, text := 0, &scanner{file: f, r: bufio.NewReader(nil)}
	for text.seek(0); count == 0 || text.more(); count++ {
		start := text.offset
		_, err := text.image()
		if err == nil && f.Size()-text.offset >= text.offset-start && f.Wiped(f.Size()-1) && f.ZerosFrom(text.offset) {
			err = f.WipedError("another image") // there is room for one
		}
		if err != nil && count > 0 {
			return raster.Stack{}, fmt.Errorf("frame %d: %w", count, err)
		} else if err != nil {
			return raster.Stack{}, err
		}
	}
	text.seek(0)
	return raster.Stack{Len: count, Frame: func(int) (raster.Frame, error) { return text.image() }}, nil
}

// A scanner reads the text in a file. Its first error stays, and makes every later result zero.
type scanner struct {
	file   raster.File
	r      *bufio.Reader
	offset int64
	err    error
}

// image reads a header and moves past the pixels.
func (s *scanner) image() (raster.Frame, error) {
	s.token()
	kind := s.byte()
	if s.err == nil && (kind < '1' || kind > '6') {
		return raster.Frame{}, raster.Corruptf("no image starts at byte %d", s.offset-2)
	}
	e, plain, bitmap := raster.Encoding{Bits: 8, BigEndian: true, Samples: 1}, kind <= '3', kind == '1' || kind == '4'
	width, height, maximum := s.number(), s.number(), 1
	if !bitmap {
		maximum = s.number()
	}
	switch {
	case s.err != nil:
		return raster.Frame{}, raster.Damaged(s.err)
	case maximum < 1 || maximum > math.MaxUint16:
		return raster.Frame{}, raster.Corruptf("the maximum %d is not between 1 and 65535", maximum)
	case bitmap:
		e.Bits, e.WhiteIsZero = 1, true
	case maximum > math.MaxUint8:
		e.Bits = 16
	}
	if kind == '3' || kind == '6' {
		e.Samples = 3
	}
	frame, err := e.Frame(width, height)
	if err != nil {
		return frame, err
	}
	if !bitmap && float64(maximum) < frame.Format.Type().Max() {
		frame.White = float64(maximum)
	}
	if plain {
		return s.plainPixels(frame, maximum, bitmap)
	}
	size := int64(e.RowSize(width) * height)
	// A header written as text on Windows ends in two characters, where the format allows one.
	if s.byte() == '\r' && s.file.Size()-s.offset == size+1 && s.peek() == '\n' {
		s.byte()
	}
	f, at := s.file, s.offset
	if !f.Holds(at, size) {
		return frame, raster.Corruptf("the header declares %dx%d pixels in %d bytes, and %d follow", width, height, size, f.Size()-at)
	}
	frame.Decode = func(dst pixel.Image) error {
		if err := e.Read(dst, f.From(at)); err != nil || frame.White == 0 {
			return err
		}
		// The maximum is the white level, to which such a sample would be clamped.
		if v := brightest(dst); v > maximum {
			return raster.Corruptf("the sample %d is not between 0 and %d; correct the header's maximum, or the byte order", v, maximum)
		}
		return nil
	}
	s.seek(at + size)
	return frame, nil
}

func brightest(img pixel.Image) (v int) {
	for y := range img.Height {
		if img.Format.Type() == pixel.Uint8 {
			v = max(v, int(slices.Max(img.Row(y))))
		} else {
			v = max(v, int(slices.Max(pixel.Samples[uint16](img.Row(y)))))
		}
	}
	return v
}

// plainPixels moves past samples that are written in decimal, and completes the frame that decodes them.
func (s *scanner) plainPixels(frame raster.Frame, maximum int, bitmap bool) (raster.Frame, error) {
	width, height, channels := frame.Width, frame.Height, frame.Format.Layout().Channels()
	scan := func(s *scanner, use func(x, y, channel int, v float64)) error {
		for i := 0; i < width*height*channels && s.err == nil; i++ {
			var v int
			if bitmap {
				v = int(s.token() - '0')
			} else {
				v = s.number()
			}
			if v > maximum && s.err == nil {
				return raster.Corruptf("the sample before byte %d is not between 0 and %d", s.offset, maximum)
			}
			if bitmap {
				v = 255 * (1 - v)
			}
			use(i/channels%width, i/channels/width, i%channels, float64(v))
		}
		return raster.Damaged(s.err)
	}
	f, at := s.file, s.offset
	frame.Decode = func(dst pixel.Image) error {
		return scan(&scanner{file: f, r: bufio.NewReader(f.From(at)), offset: at}, dst.Set)
	}
	return frame, scan(s, func(int, int, int, float64) {})
}

func (s *scanner) seek(offset int64) {
	s.r.Reset(s.file.From(offset))
	s.offset, s.err = offset, nil
}

// more reports whether another image follows. Anything else after the pixels is ignored.
func (s *scanner) more() bool {
	s.skipBlanks()
	return s.peek() == 'P'
}

func (s *scanner) byte() (c byte) {
	if s.err == nil {
		c, s.err = s.r.ReadByte()
		s.offset++
	}
	return c
}

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	b, err := s.r.Peek(1)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	if err != nil || s.err != nil {
		return 0
	}
	return b[0]
}

func (s *scanner) skipBlanks() {
	for comment := false; ; s.byte() {
		c := s.peek()
		comment = c == '#' || comment && c != '\n' && c != '\r' && c != 0
		if !comment && c != ' ' && (c < '\t' || c > '\r') {
			return
		}
	}
}

// token returns the next byte outside blanks and comments.
func (s *scanner) token() byte {
	s.skipBlanks()
	return s.byte()
}

func (s *scanner) number() int {
	n := int(s.token() - '0')
	if n > 9 && s.err == nil {
		s.err = raster.Corruptf("a number is missing at byte %d", s.offset-1)
	}
	for s.peek()-'0' <= 9 {
		n = min(10*n+int(s.byte()-'0'), 1<<40)
	}
	return n
}
