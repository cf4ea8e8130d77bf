package tiff

import (
	"bufio"
	"bytes"
	"cmp"
	oldlzw "compress/lzw"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/ccitt"
	"golang.org/x/image/tiff/lzw"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/internal/format/stdcodec"
	"github.com/pixlane/pixlane/pixel"
)

// The values of tagCompression.
const (
	none            = 1
	fax3            = 3
	fax4            = 4
	lzwCompression  = 5
	jpegCompression = 7
	deflate         = 8
	packBits        = 32773
	zstandard       = 50000
)

type compression struct {
	id       int
	ratio    int // the most bytes that one can stand for
	checksum bool
}

var compressions = map[int]compression{
	none:            {id: none, ratio: 1},
	fax3:            {id: fax3},
	fax4:            {id: fax4},
	lzwCompression:  {id: lzwCompression, ratio: 4096 * 8 / 12},
	jpegCompression: {id: jpegCompression, ratio: 3 * stdcodec.JPEGRatio},
	deflate:         {id: deflate, ratio: raster.DeflateRatio, checksum: true},
	32946:           {id: deflate, ratio: raster.DeflateRatio, checksum: true},
	packBits:        {id: packBits, ratio: 64},
	zstandard:       {id: zstandard, ratio: 128 << 10 / 4, checksum: true},
}

var refusedCompressions = map[int]string{
	2: "CCITT run-length", 6: "old-style JPEG", 33003: "JPEG 2000", 33005: "JPEG 2000", 34712: "JPEG 2000",
	22610: "JPEG XR", 34887: "LERC", 34925: "LZMA", 34933: "PNG", 50001: "WebP", 50002: "JPEG XL", 52546: "JPEG XL",
}

// leastSize returns the fewest bytes that can hold the rows.
func (c compression) leastSize(rowSize, rows int) int64 {
	if c.ratio == 0 {
		return int64(rows+7) / 8 // a fax row can take as little as one bit
	}
	return int64((rowSize*rows + c.ratio - 1) / c.ratio)
}

func (p *page) readCompression(d *directory) error {
	const advice = "save the file with LZW, deflate, zstd or no compression"
	e, id := p.encoding, d.number(tagCompression, none)
	p.compression, p.predictor = compressions[id], noPredictor
	switch p.compression.id {
	case 0:
		return raster.Unsupportedf("%s compression; %s", cmp.Or(refusedCompressions[id], fmt.Sprint("type ", id)), advice)
	case none:
	case fax3, fax4:
		if e.Bits*e.Samples != 1 || id == fax3 && d.number(tagT4Options, 0) != 0 {
			return raster.Unsupportedf("this variant of fax compression; %s", advice)
		}
	case jpegCompression:
		if e.Bits != 8 || e.Samples%2 == 0 && d.number(tagPlanarConfig, 1) == 1 {
			return raster.Unsupportedf("JPEG compression of %d channels of %d bits; %s", e.Samples, e.Bits, advice)
		}
		tables, _ := d.values(tagJPEGTables, 1<<16)
		p.jpegTables = slices.Clone(tables)
	default:
		p.predictor = d.number(tagPredictor, noPredictor)
		if p.predictor != noPredictor && (p.predictor != differences && p.predictor != floatDifferences || e.Bits%8 != 0) {
			return raster.Unsupportedf("predictor %d on samples of %d bits; save the file with no predictor", p.predictor, e.Bits)
		}
	}
	return nil
}

// A decompressor keeps the state that is costly to make for each chunk.
type decompressor struct {
	input *bufio.Reader
	zlib  io.Reader
	zstd  *zstd.Decoder
}

var decompressors = sync.Pool{New: func() any { return &decompressor{input: bufio.NewReaderSize(nil, 16<<10)} }}

// open returns a chunk's rows. The reader is valid until the next call.
func (d *decompressor) open(p *page, stored io.Reader, rows int) (_ io.Reader, err error) {
	if p.reversed {
		stored = bitReverser{stored}
	}
	if p.compression.id == none {
		return stored, nil
	}
	d.input.Reset(stored)
	switch p.compression.id {
	case lzwCompression:
		// The first code is 256, whose bits give away the order used before TIFF 5.0.
		if b, _ := d.input.Peek(2); len(b) == 2 && b[0] == 0 && b[1]&1 == 1 {
			return oldlzw.NewReader(d.input, oldlzw.LSB, 8), nil
		}
		return lzw.NewReader(d.input, lzw.MSB, 8), nil
	case deflate:
		if r, ok := d.zlib.(zlib.Resetter); ok {
			return d.zlib, r.Reset(d.input, nil)
		}
		d.zlib, err = zlib.NewReader(d.input)
		return d.zlib, err
	case zstandard:
		if d.zstd != nil {
			return d.zstd, d.zstd.Reset(d.input)
		}
		// With no concurrency it starts no goroutine, and so needs no Close. The window is that of the highest level.
		d.zstd, err = zstd.NewReader(d.input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		return d.zstd, err
	case packBits:
		return &packBitsReader{r: d.input}, nil
	case fax3:
		return ccitt.NewReader(d.input, ccitt.MSB, ccitt.Group3, p.width, rows, &ccitt.Options{Invert: true}), nil
	default:
		return ccitt.NewReader(d.input, ccitt.MSB, ccitt.Group4, p.width, rows, &ccitt.Options{Invert: true}), nil
	}
}

// decodeJPEG returns a chunk's rows, of which the top left width x height pixels are filled.
func (p *page) decodeJPEG(stored *io.SectionReader, width, height int) ([]byte, error) {
	stream := func() io.Reader {
		if len(p.jpegTables) < 4 {
			return io.NewSectionReader(stored, 0, stored.Size())
		}
		// Join the shared tables to the chunk, without the end marker of one and the start marker of the other.
		return io.MultiReader(bytes.NewReader(p.jpegTables[:len(p.jpegTables)-2]), io.NewSectionReader(stored, 2, stored.Size()))
	}
	config, format, err := stdcodec.JPEGConfig(stream())
	if err != nil {
		return nil, err
	}
	const block = 32 // the most by which a writer may round the size up
	if config.Width > p.width+block || config.Height > p.height+block || format.Size()*p.width != p.rowSize {
		return nil, raster.Corruptf("a strip or tile of %dx%d holds a JPEG image of %dx%d %v", p.width, p.height, config.Width, config.Height, format)
	}
	if int64(config.Width*config.Height/stdcodec.JPEGRatio) > stored.Size() {
		return nil, io.ErrUnexpectedEOF
	}
	rows := pixel.Image{Pix: make([]byte, p.rowSize*height), Width: width, Height: height, Stride: p.rowSize, Format: format}
	return rows.Pix, stdcodec.DecodeJPEG(rows, stream(), p.photometric != yCbCr)
}

type bitReverser struct{ r io.Reader }

func (r bitReverser) Read(b []byte) (int, error) {
	n, err := r.r.Read(b)
	for i, c := range b[:n] {
		b[i] = bits.Reverse8(c)
	}
	return n, err
}

type packBitsReader struct {
	r       *bufio.Reader
	run     [128]byte
	pending []byte
}

func (r *packBitsReader) Read(b []byte) (int, error) {
	for len(r.pending) == 0 {
		code, err := r.r.ReadByte()
		var run []byte
		switch n := int(int8(code)); {
		case err != nil, n == -128:
		case n >= 0:
			run = r.run[:n+1]
			_, err = io.ReadFull(r.r, run)
		default:
			run = r.run[:1-n]
			code, err = r.r.ReadByte()
			for i := range run {
				run[i] = code
			}
		}
		if err != nil {
			return 0, err
		}
		r.pending = run
	}
	n := copy(b, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}
