package kernel

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func (portable) Histogram(counts []uint32, src pixel.Image, bins backend.Bins) {
	byType(src, byteHistogram, histogram[uint16], histogram[float32])(counts, src, bins)
}

// byteHistogram counts neighbouring samples in tables of their own, so that equal ones don't wait for each other.
func byteHistogram(counts []uint32, src pixel.Image, _ backend.Bins) {
	var tables [12][256]uint32 // a multiple of the samples in any pixel
	srcs := rowsOf(src)
	for y := range src.Height {
		row := srcs.at(y)
		for ; len(row) >= len(tables); row = row[len(tables):] {
			tables[0][row[0]]++
			tables[1][row[1]]++
			tables[2][row[2]]++
			tables[3][row[3]]++
			tables[4][row[4]]++
			tables[5][row[5]]++
			tables[6][row[6]]++
			tables[7][row[7]]++
			tables[8][row[8]]++
			tables[9][row[9]]++
			tables[10][row[10]]++
			tables[11][row[11]]++
		}
		for i, v := range row {
			tables[i][v]++
		}
	}
	for i := range tables {
		lane := counts[i%src.Format.Layout().Samples()*256:][:256]
		for v, n := range &tables[i] {
			lane[v] += n
		}
	}
}

func histogram[T sample](counts []uint32, src pixel.Image, bins backend.Bins) {
	samples := src.Format.Layout().Samples()
	for _, run := range runs[T](src) {
		for lane := range samples {
			counts := counts[lane*bins.Count:][:bins.Count]
			for i := lane; i < len(run); i += samples {
				if !isFloat[T]() {
					counts[int(run[i])]++
				} else if bin, ok := bins.Index(float64(run[i])); ok {
					counts[bin]++
				}
			}
		}
	}
}
