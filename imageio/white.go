package imageio

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/pixlane/pixlane/pixel"
)

// weighBits takes the white level from the bits that the file says are significant, if the samples bear that out.
// Programs keep the number when they process an image, and some cameras put their bits at the top of the sample.
func (p *Page) weighBits(img pixel.Image) {
	used, spare := bitsInUse(img), 8*img.Format.Type().Size()-p.significantBits
	white := 1<<p.significantBits - 1
	var finding string
	if shifted := used != 0 && used&(1<<spare-1) == 0; shifted || used > white {
		finding = "but some frames' values are larger or are shifted up, so those frames have their type's full range; set a white level to treat all alike"
	} else {
		p.White, finding = float64(white), fmt.Sprint("so the file's white level is ", white)
	}
	p.Notes = append(slices.Clip(p.Notes), fmt.Sprintf("the OME description declares %d significant bits, %s", p.significantBits, finding))
}

// bitsInUse returns the bits that are set in any of an image's samples, which are unsigned.
func bitsInUse(img pixel.Image) int {
	var used uint64
	for y := range img.Height {
		row := img.Row(y)
		for ; len(row) >= 8; row = row[8:] {
			used |= binary.LittleEndian.Uint64(row)
		}
		for i, b := range row {
			used |= uint64(b) << (8 * i)
		}
	}
	size := 8 * img.Format.Type().Size()
	for half := 32; half >= size; half /= 2 {
		used |= used >> half
	}
	return int(used & (1<<size - 1))
}
