package fits

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// The columns in which a tile may lie. The last two are for those that the image's own method did not suit.
const (
	packedColumn = "COMPRESSED_DATA"
	gzipColumn   = "GZIP_COMPRESSED_DATA"
	plainColumn  = "UNCOMPRESSED_DATA"
)

const mostTileSamples = 1 << 28

// A tiling is an image that is compressed a tile at a time, as fpack does it.
type tiling struct {
	table
	content content
	unit    *unit
	// Each of these has at least two axes: the image's samples, a whole tile's, and the tiles.
	axes, tile, grid []int

	method              string
	riceBytes, riceSpan int
	quantizer           *quantizer // nil unless floats were made integers
}

func tiledPlanes(c content, u *unit) (_ planeReader, err error) {
	h := u.header
	t := &tiling{content: c, unit: u, axes: append(slices.Clip(u.axes), 1), method: h.text("ZCMPTYPE"), riceBytes: 4, riceSpan: riceSpan}
	if t.table, err = tableOf(u); err != nil {
		return nil, err
	}
	if t.method == "RICE_ONE" {
		t.method = "RICE_1"
	}
	if !slices.Contains([]string{"RICE_1", "GZIP_1", "GZIP_2", "NOCOMPRESS"}, t.method) {
		return nil, raster.Unsupportedf("tiles compressed as %q; unpack the file with funpack", t.method)
	}
	for i, length := range t.axes {
		side := float64(1)
		if i == 0 {
			side = float64(length)
		}
		side = max(1, min(h.numberOr("ZTILE"+strconv.Itoa(i+1), side), float64(length)))
		t.tile, t.grid = append(t.tile, int(side)), append(t.grid, (length+int(side)-1)/int(side))
	}
	for i := 1; h.text("ZNAME"+strconv.Itoa(i)) != ""; i++ {
		value, _ := h.whole("ZVAL"+strconv.Itoa(i), math.MaxInt32) // only these two need be whole
		switch strings.ToUpper(h.text("ZNAME" + strconv.Itoa(i))) {
		case "BYTEPIX":
			t.riceBytes = value
		case "BLOCKSIZE":
			t.riceSpan = value
		}
	}
	switch _, known := riceCodes[t.riceBytes]; {
	case product(t.grid) != float64(t.rows):
		return nil, raster.Corruptf("the image has %g tiles, and its table has %d", product(t.grid), t.rows)
	case product(t.axes) > float64(u.size)*raster.DeflateRatio:
		return nil, raster.Corruptf("the header declares %g pixels, which %d bytes cannot hold", product(t.axes), u.size)
	case product(t.tile) > mostTileSamples:
		return nil, raster.Unsupportedf("tiles of more than %d pixels; unpack the file with funpack", mostTileSamples)
	case t.method == "RICE_1" && (!known || t.riceSpan < 1):
		return nil, raster.Unsupportedf("Rice coding of %d bytes in blocks of %d; unpack the file with funpack", t.riceBytes, t.riceSpan)
	}
	t.quantizer, err = quantizerOf(u, t.table)
	return t.readPlane, err
}

// readPlane is a [planeReader].
func (t *tiling) readPlane(plane int, put func(x, y int, stored []byte)) error {
	// The plane lies in one layer of tiles, which are some planes deep.
	layer, layers, within, depth := 0, 1, 0, 1
	for i := 2; i < len(t.axes); i++ {
		at := plane % t.axes[i]
		plane /= t.axes[i]
		layer, layers = layer+at/t.tile[i]*layers, layers*t.grid[i]
		within, depth = within+at%t.tile[i]*depth, depth*min(t.tile[i], t.axes[i]-at+at%t.tile[i])
	}
	count := t.grid[0] * t.grid[1]
	rows := make([]byte, count*t.rowSize)
	if err := fill(t.content, rows, t.unit.start+int64(layer*len(rows))); err != nil {
		return err
	}
	d, size := tileDecoder{tiling: t}, coding{bitpix: t.unit.bitpix}.size()
	for i := range count {
		x, y := i%t.grid[0]*t.tile[0], i/t.grid[0]*t.tile[1]
		width, height := min(t.tile[0], t.axes[0]-x), min(t.tile[1], t.axes[1]-y)
		stored, err := d.decode(rows[i*t.rowSize:], layer*count+i, width*height*depth)
		if err != nil {
			return fmt.Errorf("tile %d: %w", layer*count+i+1, raster.Damaged(err))
		}
		for row := range height {
			put(x, y+row, stored[(within*height+row)*width*size:][:width*size])
		}
	}
	return nil
}
