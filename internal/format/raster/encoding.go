package raster

import (
	"fmt"
	"image/color"

	"github.com/pixlane/pixlane/pixel"
)

// A Number is a way to read a sample's bits.
type Number uint8

// The kinds of number.
const (
	Unsigned Number = iota
	Signed
	Float
)

// An Encoding says how a row of pixels is stored, and thereby what it is read as.
type Encoding struct {
	Number Number
	// Bits is the size of a sample. Sizes that are not whole bytes are packed, most significant bit first.
	Bits      int
	BigEndian bool
	// Samples is the number stored for each pixel, from 1 to 4.
	Samples int
	// Pick, if not nil, names the stored sample that each channel comes from.
	Pick []int
	// WhiteIsZero says that the first sample, if unsigned, counts down from its maximum.
	WhiteIsZero bool
	// Palette, if not nil, is indexed by the one sample, which has at most 8 bits.
	Palette *Palette
}

// Plain returns the encoding that is the same as the format's in memory.
func Plain(f pixel.Format) Encoding {
	e := Encoding{Bits: 8 * f.Type().Size(), Samples: f.Layout().Samples()}
	switch f.Type() {
	case pixel.Float32:
		e.Number = Float
	case pixel.Int16:
		e.Number = Signed
	}
	return e
}

// Check refuses samples that cannot be read.
func (e Encoding) Check() error {
	wide := e.Bits == 16 || e.Bits == 32 || e.Bits == 64
	integer := e.Number != Float && (e.Bits == 8 || e.Bits == 24)
	if wide || integer || e.Number == Unsigned && e.Bits >= 1 && e.Bits < 16 {
		return nil
	}
	return Unsupportedf("%s samples; save the image with 8, 16 or 32 bits a sample", e.sampleName())
}

// RowSize returns the number of bytes in a stored row.
func (e Encoding) RowSize(width int) int { return (width*e.Samples*e.Bits + 7) / 8 }

// Frame describes a frame in this encoding, all but its Decode. It refuses a size past the limits.
func (e Encoding) Frame(width, height int) (Frame, error) {
	f := Frame{Width: width, Height: height, Format: e.layout().With(e.sampleType())}
	if width <= 0 || height <= 0 {
		return f, Corruptf("the size %dx%d holds no pixels", width, height)
	}
	if e.Palette == nil && !e.scaled() && e.Bits%8 != 0 {
		f.White = float64(e.maximum())
	}
	if e.Bits == 64 || e.Bits == 32 && e.Number != Float {
		f.Notes = []string{e.sampleName() + " samples are read as float32, which keeps about 7 significant digits"}
	}
	if e.Palette != nil && e.Palette.tinted() {
		f.Notes = []string{"the palette is a ramp of one colour, like a look-up table for display, and is applied; " +
			"if the image is grey, save it with a grey palette or as ImageJ's TIFF"}
	}
	return f, pixel.CheckSize(width, height, f.Format)
}

func (e Encoding) sampleName() string {
	return fmt.Sprintf("%d-bit %s", e.Bits, [...]string{"unsigned", "signed", "float"}[e.Number])
}

func (e Encoding) sampleType() pixel.Type {
	switch {
	case e.Number != Unsigned || e.Bits > 16:
		return pixel.Float32
	case e.Bits > 8:
		return pixel.Uint16
	}
	return pixel.Uint8
}

func (e Encoding) layout() pixel.Layout {
	if e.Palette != nil {
		return e.Palette.layout
	}
	n := e.Samples
	if e.Pick != nil {
		n = len(e.Pick)
	}
	return [...]pixel.Layout{1: pixel.Gray, 3: pixel.RGB, 4: pixel.RGBA}[n]
}

// maximum is the largest unsigned sample.
func (e Encoding) maximum() uint64 { return 1<<e.Bits - 1 }

// scaled reports whether samples are stretched to fill a byte.
func (e Encoding) scaled() bool {
	return e.Palette == nil && (e.Bits == 1 || e.Bits == 2 || e.Bits == 4)
}

// Verbatim reports whether samples are read with the type and the values that they are stored with.
func (e Encoding) Verbatim() bool {
	return e.Pick == nil && e.Palette == nil && !e.WhiteIsZero &&
		(e.Number == Unsigned && (e.Bits == 8 || e.Bits == 16) || e.Number == Float && e.Bits == 32)
}

// native reports whether stored rows are rows in memory already.
func (e Encoding) native() bool { return e.Verbatim() && (!e.BigEndian || e.Bits == 8) }

// A Palette is a table of colours. Those that the file leaves out are opaque black.
type Palette struct {
	colors [256][4]uint8
	layout pixel.Layout
}

// NewPalette returns the palette of up to 256 colours, with the smallest layout that holds them.
func NewPalette(colors color.Palette) *Palette {
	p := &Palette{layout: pixel.Gray}
	for i := range p.colors {
		c := color.NRGBA{A: 255}
		if i < len(colors) {
			c = color.NRGBAModel.Convert(colors[i]).(color.NRGBA)
		}
		p.colors[i] = [4]uint8{c.R, c.G, c.B, c.A}
		if c.A != 255 {
			p.layout = pixel.RGBA
		} else if p.layout == pixel.Gray && (c.R != c.G || c.G != c.B) {
			p.layout = pixel.RGB
		}
	}
	return p
}

// tinted reports whether the palette shows each index as that level of a colour other than white, such as green.
func (p *Palette) tinted() bool {
	full := p.colors[255]
	for i, c := range p.colors {
		for channel, v := range c[:3] {
			if off := int(v) - i*int(full[channel])/255; off < -1 || off > 1 {
				return false
			}
		}
	}
	return p.layout == pixel.RGB
}
