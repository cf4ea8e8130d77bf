package fits

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
)

const (
	mostCards     = 100_000
	mostFileCards = 4_000_000
	mostAxes      = 99
	mostBytes     = 1 << 53 // which a float64 counts exactly
)

// A unit is a header and its data: what the standard calls an HDU.
type unit struct {
	number      int // from 0, the primary
	header      Header
	start, size int64 // of the data
	tiled       bool
	// These describe its image. A table has no axes.
	bitpix int
	axes   []int
}

// units yields a file's units, and lastly any error.
func units(c content) func(yield func(*unit, error) bool) {
	return func(yield func(*unit, error) bool) {
		for number, offset := 0, int64(0); ; number++ {
			u, err := readUnit(c, number, offset)
			if u == nil && err == nil {
				return
			}
			last := err == nil && c.endsAt(u.start+u.size)
			if err == nil && !last {
				err = u.checkHeld(c)
			}
			if err != nil && number > 0 {
				err = fmt.Errorf("extension %d: %w", number, err)
			}
			if !yield(u, err) || err != nil || last {
				return
			}
			offset = u.start + u.size + padding(u.size)
		}
	}
}

// readUnit returns nil if what lies at the offset is no extension. The standard allows other records there.
func readUnit(c content, number int, offset int64) (*unit, error) {
	var lines []byte
	u := &unit{number: number, start: offset}
	err := c.read(offset, func(r io.Reader) error {
		for block := make([]byte, blockSize); len(lines) < mostCards*cardSize; {
			n, err := io.ReadFull(r, block)
			switch first := string(block[:min(n, 8)]); {
			case err != nil && !isEnd(err):
				return err
			case number > 0 && lines == nil && (n == 0 || first != "XTENSION"[:len(first)]):
				return io.EOF
			}
			u.start += blockSize
			for line := range slices.Chunk(block[:n], cardSize) {
				if strings.TrimRight(string(line[:min(len(line), 9)]), " \x00") == "END" {
					return nil
				}
				lines = append(lines, line...)
			}
			if err != nil {
				break
			}
		}
		return raster.Corruptf("the header has no END")
	})
	if isEnd(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	u.header = parseHeader(string(lines))
	return u, u.measure()
}

// measure finds the size of the data, and the shape of any image in it.
func (u *unit) measure() (err error) {
	h := u.header
	if u.bitpix, u.axes, err = h.shape(""); err != nil {
		return err
	}
	counted, groups := u.axes, h.text("GROUPS") == "T" && len(u.axes) > 0 && u.axes[0] == 0
	if groups {
		counted = u.axes[1:]
	}
	size := product(counted)
	if u.number > 0 || groups {
		size = h.numberOr("GCOUNT", 1) * (h.numberOr("PCOUNT", 0) + size)
	}
	if size *= math.Abs(float64(u.bitpix / 8)); !(size >= 0 && size < mostBytes) {
		return raster.Corruptf("the header declares %g bytes", size)
	}
	u.size = int64(size)
	switch kind := h.text("XTENSION"); {
	case kind == "BINTABLE" && h.text("ZIMAGE") == "T":
		u.tiled = true
		u.bitpix, u.axes, err = h.shape("Z")
	case u.number > 0 && kind != "IMAGE" && kind != "IUEIMAGE":
		u.axes = nil
	case size < product(u.axes)*math.Abs(float64(u.bitpix/8)):
		return raster.Corruptf("PCOUNT and GCOUNT leave no room for the image")
	}
	return err
}

// shape reads BITPIX and the axes, whose keywords have a Z before them in a tiled image.
func (h Header) shape(prefix string) (bitpix int, axes []int, err error) {
	n, _ := h.number(prefix + "BITPIX")
	if !slices.Contains([]float64{8, 16, 32, 64, -32, -64}, n) {
		return 0, nil, raster.Corruptf("%sBITPIX is %q; it must be 8, 16, 32, 64, -32 or -64", prefix, h.text(prefix+"BITPIX"))
	}
	count, err := h.whole(prefix+"NAXIS", mostAxes)
	axes = make([]int, count)
	for i := 0; i < count && err == nil; i++ {
		axes[i], err = h.whole(prefix+"NAXIS"+strconv.Itoa(i+1), mostBytes)
	}
	return int(n), axes, err
}

// whole reads a card that must be a whole number from 0 to a limit.
func (h Header) whole(key string, most float64) (int, error) {
	n, ok := h.number(key)
	if !ok || n < 0 || n > most || n != math.Trunc(n) {
		return 0, raster.Corruptf("%s is %q", key, h.text(key))
	}
	return int(n), nil
}

// product is 0 for no axes, which hold no data.
func product(axes []int) float64 {
	n := float64(min(len(axes), 1))
	for _, length := range axes {
		n = min(n*float64(length), mostBytes)
	}
	return n
}

// checkHeld makes sure that the file has all the data. Many programs leave out the padding after the last.
func (u *unit) checkHeld(c content) error {
	if u.size == 0 {
		return nil
	}
	err := fill(c, make([]byte, 1), u.start+u.size-1)
	if isEnd(err) {
		return raster.Corruptf("the header declares %d bytes of data, and the file ends before they do", u.size)
	}
	return err
}

func (u *unit) isImage() bool { return product(u.axes) > 0 }

// name is empty for a unit that has none, or only the one that compression gave it.
func (u *unit) name() string {
	if name := u.header.text("EXTNAME", "HDUNAME"); !u.tiled || name != "COMPRESSED_IMAGE" {
		return name
	}
	return ""
}

func (u *unit) version() string { return strconv.Itoa(int(u.header.numberOr("EXTVER", 1))) }

// label is what a user would write to choose the unit.
func (u *unit) label() string {
	if name := u.name(); name != "" && u.header.index("EXTVER") >= 0 {
		return name + "," + u.version()
	}
	return cmp.Or(u.name(), strconv.Itoa(u.number))
}
