package tiff

import (
	"bytes"
	"image"
	"io"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// chunks is the grid of strips or tiles, repeated for each plane.
type chunks struct {
	width, height        int // of a chunk, in pixels
	across, down, planes int
	rowSize              int // of a chunk, in bytes once decompressed
	offsets, sizes       []int64
}

func (p *page) readChunks(d *directory) error {
	f, stored := p.frame, p.encoding
	p.width, p.height, p.planes = f.Width, min(f.Height, d.number(tagRowsPerStrip, f.Height)), 1
	if p.height == 0 {
		p.height = f.Height
	}
	if d.count(tagTileWidth) > 0 {
		p.width, p.height = d.number(tagTileWidth, 0), d.number(tagTileHeight, 0)
		if pixel.CheckSize(p.width, p.height, f.Format) != nil {
			return raster.Corruptf("the tiles claim to be %dx%d", p.width, p.height)
		}
	}
	if d.number(tagPlanarConfig, 1) == 2 {
		p.planes, stored.Samples = stored.Samples, 1
	}
	p.across, p.down, p.rowSize = (f.Width+p.width-1)/p.width, (f.Height+p.height-1)/p.height, stored.RowSize(p.width)

	offsets, sizes, n := tagStripOffsets, tagStripByteCounts, p.across*p.down*p.planes
	if d.count(tagTileOffsets) > 0 {
		offsets, sizes = tagTileOffsets, tagTileByteCounts
	}
	p.offsets, p.sizes = d.numbers(offsets, n), d.numbers(sizes, n)
	if len(p.sizes) == 0 && p.compression.id == none {
		p.sizes = make([]int64, len(p.offsets))
	}
	if len(p.offsets) < n || len(p.sizes) < n {
		return raster.Corruptf("%dx%d pixels need %d strips or tiles, and the file lists %d", f.Width, f.Height, n, min(len(p.offsets), len(p.sizes)))
	}
	if err := p.checkChunks(); err != nil {
		return err
	}
	p.joinStrips()
	return nil
}

// checkChunks makes sure that the file can hold every chunk, before anyone allocates a frame for it.
func (p *page) checkChunks() error {
	var total int64
	for i, offset := range p.offsets {
		area, _ := p.place(i)
		least := p.compression.leastSize(p.rowSize, area.Dy())
		if p.compression.id == none && (p.sizes[i] == 0 || p.sizes[i] > least) {
			p.sizes[i] = least // simple writers leave the size out, or overstate it
		}
		total += least
		switch {
		case offset == 0:
			return raster.Corruptf("strip or tile %d was never written", i)
		case !p.file.Holds(offset, p.sizes[i]):
			return raster.Corruptf("the file ends at byte %d, before the end of strip or tile %d", p.file.Size(), i)
		case p.sizes[i] < least || total > p.file.Size():
			return raster.Corruptf("the header declares %dx%d pixels, more than its strips or tiles can hold", p.frame.Width, p.frame.Height)
		}
	}
	return nil
}

// joinStrips turns uncompressed strips that follow each other into one, which takes one call to read.
func (p *page) joinStrips() {
	if p.compression.id != none || p.across > 1 || p.planes > 1 || !p.contiguous() {
		return
	}
	p.sizes[0], p.height, p.down = p.storedSize(), p.frame.Height, 1
	p.offsets, p.sizes = p.offsets[:1], p.sizes[:1]
}

func (c chunks) contiguous() bool {
	for i, offset := range c.offsets[1:] {
		if offset != c.offsets[i]+c.sizes[i] {
			return false
		}
	}
	return true
}

// storedSize is the size of contiguous chunks.
func (c chunks) storedSize() int64 {
	last := len(c.offsets) - 1
	return c.offsets[last] + c.sizes[last] - c.offsets[0]
}

// repeatable reports whether more frames like this one could follow it in the file. They cannot if the directory
// is in their way, as it is when a program has copied one page out of a stack along with the stack's description.
func (p *page) repeatable(directory int64) bool {
	return p.compression.id == none && p.contiguous() &&
		(directory < p.offsets[0] || (directory-p.offsets[0])/p.storedSize() >= 2)
}

// place returns the part of the frame that chunk i covers, and its plane.
func (p *page) place(i int) (area image.Rectangle, plane int) {
	x, y := i%p.across*p.width, i/p.across%p.down*p.height
	return image.Rect(x, y, min(x+p.width, p.frame.Width), min(y+p.height, p.frame.Height)), i / (p.across * p.down)
}

// decode fills dst from the chunks, which lie shift bytes past their offsets.
func (p *page) decode(dst pixel.Image, shift int64) error {
	d := decompressors.Get().(*decompressor)
	defer decompressors.Put(d)
	for i, offset := range p.offsets {
		area, plane := p.place(i)
		if err := p.decodeChunk(dst.Region(area), plane, d, io.NewSectionReader(p.file, offset+shift, p.sizes[i])); err != nil {
			return raster.Damaged(err)
		}
	}
	return nil
}

func (p *page) decodeChunk(dst pixel.Image, plane int, d *decompressor, stored *io.SectionReader) error {
	if p.compression.id == jpegCompression {
		rows, err := p.decodeJPEG(stored, dst.Width, dst.Height)
		if err != nil {
			return err
		}
		return p.readRows(dst, plane, bytes.NewReader(rows))
	}
	r, err := d.open(p, stored, dst.Height)
	if err != nil {
		return err
	}
	if err := p.readRows(dst, plane, r); err != nil || p.compression.id == none {
		return err
	}
	// Read on through the rows that pad the chunk: to reach the checksum, and to notice data that does not stop.
	padding := int64((p.height - dst.Height) * p.rowSize)
	if _, err = io.CopyN(io.Discard, r, padding+1); err == nil {
		return raster.Corruptf("a strip or tile expands past its %d bytes", p.height*p.rowSize)
	}
	if err == io.EOF || !p.compression.checksum { //nolint:errorlint // a reader's end is the bare io.EOF
		return nil // many writers get LZW's final code wrong
	}
	return err
}

func (p *page) readRows(dst pixel.Image, plane int, r io.Reader) error {
	e := p.encoding
	if p.planes == 1 && p.predictor == noPredictor && p.width == dst.Width {
		return e.Read(dst, r)
	}
	return raster.WithBuffer(max(p.rowSize, len(dst.Row(0))), func(scratch []byte) error {
		return raster.EachRow(r, p.rowSize, dst.Height, func(y int, row []byte) {
			undoPredictor(p.predictor, row, scratch, e.Samples/p.planes, e.Bits/8, e.BigEndian)
			if p.planes > 1 {
				e.ConvertPlane(dst.Row(y), row, scratch, plane)
			} else {
				e.Convert(dst.Row(y), row)
			}
		})
	})
}
