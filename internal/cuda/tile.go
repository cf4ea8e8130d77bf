package cuda

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// tileGrid gives a block to each Tile of tile.h that has so many rows, which is more than 16.
func tileGrid(s backend.Surface, rows int) cudriver.Grid {
	return cudriver.Grid{X: ceilDiv(s.Width*s.Format.Layout().Samples(), 128), Y: ceilDiv(s.Height, rows), Z: 1, Threads: 256}
}
