// Package npy reads and writes NumPy's .npy arrays as stacks of frames.
package npy

import (
	"fmt"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

const maxHeaderSize = 1 << 16

// The header is a Python dictionary with three keys.
var (
	typeKey  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	orderKey = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeKey = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)

	realType = regexp.MustCompile(`^([<>|=]?)(b1|[uif][1248])$`)
	integer  = regexp.MustCompile(`\d+`)
)

type array struct {
	file     raster.File
	start    int64
	frames   int
	encoding raster.Encoding
}

// Open reads the header of a file that starts with [Magic].
func Open(f raster.File) (raster.Stack, error) {
	header, start, err := readHeader(f)
	if err != nil {
		return raster.Stack{}, err
	}
	dtype, order, dims := typeKey.FindStringSubmatch(header), orderKey.FindStringSubmatch(header), shapeKey.FindStringSubmatch(header)
	if dtype == nil || order == nil || dims == nil {
		return raster.Stack{}, raster.Corruptf("the header lacks the array's type, order or shape")
	}
	encoding, err := parseType(dtype[1])
	if err != nil {
		return raster.Stack{}, err
	}
	shape, err := parseShape(dims[1])
	if err != nil {
		return raster.Stack{}, err
	}
	encoding.Samples = shape[3]
	if encoding.Palette != nil && encoding.Samples > 1 {
		return raster.Stack{}, raster.Unsupportedf("colour frames of booleans; save the array as uint8")
	}
	frame, err := encoding.Frame(shape[2], shape[1])
	if err != nil {
		return raster.Stack{}, err
	}
	a := array{file: f, start: start, frames: shape[0], encoding: encoding}
	size := int64(encoding.RowSize(frame.Width) * frame.Height)
	if held := (f.Size() - start) / size; held < int64(a.frames) {
		return raster.Stack{}, raster.Corruptf("the header declares %d frames of %dx%d, and the file holds %d",
			a.frames, frame.Width, frame.Height, held)
	}
	if f.Size() > start+int64(a.frames)*size {
		frame.Notes = append(frame.Notes, "there is more after the array, such as other arrays saved to the same file or the last frames of a recording that was killed, which is not read")
	}
	if a.frames > 1 && frame.Width <= 2 && frame.Height > 2 && encoding.Samples == 1 {
		frame.Notes = append(frame.Notes, fmt.Sprintf("the array is read as %d frames of %dx%d; "+
			"if it is one frame whose last axis counts channels, save a channel without that axis", a.frames, frame.Width, frame.Height))
	}
	return raster.Stack{Len: a.frames, Frame: func(i int) (raster.Frame, error) {
		frame.Decode = func(dst pixel.Image) error {
			if order[1] == "True" {
				return a.readColumns(dst, i)
			}
			return encoding.Read(dst, f.From(start+int64(i)*size))
		}
		return frame, nil
	}}, nil
}

func readHeader(f raster.File) (header string, end int64, err error) {
	var lead [12]byte
	if err := f.Fill(lead[:], 0); err != nil {
		return "", 0, err
	}
	lengthSize := 4
	if version := lead[6]; version == 1 {
		lengthSize = 2
	} else if version != 2 && version != 3 {
		return "", 0, raster.Unsupportedf("version %d of the .npy format", version)
	}
	start, length := int64(8+lengthSize), int64(raster.Load(lead[8:], lengthSize, false))
	if length > maxHeaderSize {
		return "", 0, raster.Corruptf("the header claims to be %d bytes long", length)
	}
	text := make([]byte, length)
	err = f.Fill(text, start)
	return string(text), start + length, err
}

func parseType(dtype string) (raster.Encoding, error) {
	m := realType.FindStringSubmatch(dtype)
	if m == nil {
		name := "records"
		if dtype != "" {
			name = "type " + strconv.Quote(dtype)
		}
		return raster.Encoding{}, raster.Unsupportedf("an array of %s; save it as plain integers or floats", name)
	}
	e := raster.Encoding{Bits: 8 * int(m[2][1]-'0'), BigEndian: m[1] == ">"}
	switch m[2][0] {
	case 'i':
		e.Number = raster.Signed
	case 'f':
		e.Number = raster.Float
	case 'b':
		e.Palette = raster.NewPalette(append(color.Palette{color.Black}, slices.Repeat(color.Palette{color.White}, 255)...))
	}
	return e, e.Check()
}

// parseShape returns the number of frames, rows, columns and channels.
func parseShape(text string) ([]int, error) {
	text = strings.Join(strings.Fields(text), " ")
	var shape []int
	for _, digits := range integer.FindAllString(text, -1) {
		n, err := strconv.Atoi(digits)
		if err != nil || n == 0 {
			return nil, raster.Corruptf("no frame fits the shape (%s)", text)
		}
		shape = append(shape, n)
	}
	switch n := len(shape); {
	case n == 2:
		return []int{1, shape[0], shape[1], 1}, nil
	case n == 3 && (shape[2] == 3 || shape[2] == 4):
		return append([]int{1}, shape...), nil
	case n == 3:
		return append(shape, 1), nil
	case n == 4 && shape[3] <= 4 && shape[3] != 2:
		return shape, nil
	}
	return nil, raster.Unsupportedf("an array of shape (%s); save it as [frames x] height x width [x 3 or 4 channels]", text)
}

// readColumns decodes a frame of an array in Fortran order, where the frame varies fastest and the channel slowest.
func (a array) readColumns(dst pixel.Image, frame int) error {
	e, size := a.encoding, a.encoding.Bits/8
	step, rowSize := a.frames*size, e.RowSize(dst.Width)
	// Read through the other frames' samples only where that is cheaper than a call for each of ours.
	batch := 256
	if step > 4096 {
		batch = 1
	}
	stored, span := make([]byte, rowSize*dst.Height), make([]byte, (batch-1)*step+size)
	for column := range e.Samples * dst.Width {
		to := stored[(column%dst.Width*e.Samples+column/dst.Width)*size:]
		for y := 0; y < dst.Height; y += batch {
			n := min(batch, dst.Height-y)
			if err := a.file.Fill(span[:(n-1)*step+size], a.start+int64((column*dst.Height+y)*step+frame*size)); err != nil {
				return err
			}
			for i := range n {
				copy(to[(y+i)*rowSize:][:size], span[i*step:])
			}
		}
	}
	for y := range dst.Height {
		e.Convert(dst.Row(y), stored[y*rowSize:])
	}
	return nil
}
