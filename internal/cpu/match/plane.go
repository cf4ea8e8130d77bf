package match

import (
	"github.com/pixlane/pixlane/internal/backend/fftplan"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
)

const lanes = kernel.Lanes

// A plane holds a complex number for each point of a tile, as upright strips from left to right.
type plane struct {
	fftplan.Tile
	cells []kernel.Cell
}

// pitch is the distance between strips. The gap keeps them from competing for the same sets of the cache.
func pitch(t fftplan.Tile) int { return t.Height + lanes }

func planeCells(t fftplan.Tile) int { return t.Width / lanes * pitch(t) }

func (p plane) strip(i int) []kernel.Cell { return p.cells[i*pitch(p.Tile):][:p.Height] }

// readRows copies the i'th group of rows into a strip, so that each row becomes a lane.
func (p plane) readRows(k kernel.Strips, strip []kernel.Cell, i int) {
	k.Transpose(strip, lanes, p.cells[i*lanes:], pitch(p.Tile), len(strip)/lanes)
}

// writeRows is the reverse of readRows. A short strip fills the left of the rows.
func (p plane) writeRows(k kernel.Strips, strip []kernel.Cell, i int) {
	k.Transpose(p.cells[i*lanes:], pitch(p.Tile), strip, lanes, len(strip)/lanes)
}

// A spectrum is the transform of a kernel, as one strip for each group of rows.
type spectrum []kernel.Cell

func ceilDiv(a, b int) int { return (a + b - 1) / b }
