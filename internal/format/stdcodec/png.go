// Package stdcodec reads and writes PNG and JPEG with the standard library. It adds what that leaves to its callers:
// a frame's format known from the header alone, the refusal of a size that the file cannot hold, and webcams' JPEG.
package stdcodec

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"io"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// PNGMagic starts every PNG file.
const PNGMagic = "\x89PNG\r\n\x1a\n"

// OpenPNG reads the header of a file that starts with [PNGMagic].
func OpenPNG(f raster.File) (raster.Stack, error) {
	var header [26]byte
	if err := f.Fill(header[:], 0); err != nil {
		return raster.Stack{}, err
	}
	width, height := int(binary.BigEndian.Uint32(header[16:])), int(binary.BigEndian.Uint32(header[20:]))
	depth, colorType := int(header[24]), header[25]
	if _, err := raster.Plain(pixel.Gray8).Frame(width, height); err != nil {
		return raster.Stack{}, err
	}
	config, err := png.DecodeConfig(bufio.NewReader(f.From(0)))
	if err != nil {
		return raster.Stack{}, raster.Damaged(err)
	}
	chunks, err := chunksBeforeData(f)
	if err != nil {
		return raster.Stack{}, err
	}
	stored := raster.Encoding{Bits: depth, Samples: [...]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colorType]}
	if int64(stored.RowSize(width)*height/raster.DeflateRatio) > f.Size() {
		return raster.Stack{}, f.TooShort(width, height)
	}

	// This is how the standard library's images hold the pixels.
	e := raster.Encoding{Bits: max(8, depth), BigEndian: true, Samples: 4}
	switch palette, indexed := config.ColorModel.(color.Palette); {
	case indexed:
		e.Samples, e.Palette = 1, raster.NewPalette(palette)
	case chunks.transparent:
	case stored.Samples == 1:
		e.Samples = 1
	case stored.Samples == 3:
		e.Pick = []int{0, 1, 2}
	}
	frame, err := e.Frame(width, height)
	if chunks.animated {
		frame.Notes = []string{"only the still image of an animated PNG is read"}
	}
	frame.Decode = func(dst pixel.Image) error {
		src, err := png.Decode(bufio.NewReader(f.From(0)))
		if err != nil {
			return raster.Damaged(err)
		}
		pix, stride := rowsOf(src)
		if src.Bounds() != dst.Bounds() || stride != e.RowSize(width) {
			return raster.Corruptf("the pixels do not agree with the header")
		}
		for y := range height {
			e.Convert(dst.Row(y), pix[y*stride:])
		}
		return nil
	}
	return raster.Single(frame), err
}

type pngChunks struct{ transparent, animated bool }

func chunksBeforeData(f raster.File) (found pngChunks, err error) {
	var lead [8]byte
	for at := int64(len(PNGMagic)); ; at += 12 + int64(binary.BigEndian.Uint32(lead[:])) {
		if err := f.Fill(lead[:], at); err != nil {
			return found, err
		}
		switch string(lead[4:]) {
		case "tRNS":
			found.transparent = true
		case "acTL":
			found.animated = true
		case "IDAT":
			return found, nil
		}
	}
}

func rowsOf(m image.Image) (pix []byte, stride int) {
	switch m := m.(type) {
	case *image.Gray:
		return m.Pix, m.Stride
	case *image.Gray16:
		return m.Pix, m.Stride
	case *image.Paletted:
		return m.Pix, m.Stride
	case *image.RGBA:
		return m.Pix, m.Stride
	case *image.RGBA64:
		return m.Pix, m.Stride
	case *image.NRGBA:
		return m.Pix, m.Stride
	case *image.NRGBA64:
		return m.Pix, m.Stride
	}
	return nil, 0
}

// WritePNG writes an image with unsigned samples.
func WritePNG(w io.Writer, img pixel.Image) error {
	m, err := img.ToImage()
	if err != nil {
		return err
	}
	if img.Format.Layout().Channels() == 4 && m.(interface{ Opaque() bool }).Opaque() {
		m = withAlpha{m}
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(w, m)
}

// withAlpha stops the encoder from dropping an opaque alpha channel, which would change the format from frame to frame.
type withAlpha struct{ image.Image }

func (withAlpha) Opaque() bool { return false }
