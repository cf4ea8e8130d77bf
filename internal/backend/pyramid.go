package backend

// A Level is a frame, or one of the ever smaller copies that make its pyramid.
// Pixel x of a level that has been halved n times is centred on (x + ½) × 2ⁿ − ½ of the frame.
type Level struct {
	// Surface is the frame itself, or for a copy the gray32f plane of its first colour, which the others follow in Pix.
	Surface
	Colors int
	// Offsets holds how many bytes after the start of a pixel its sample of each colour lies.
	Offsets  [3]int
	Halvings int
}

// Halve makes the next level. Its size is half, rounded up, and its pixel x is (1, 3, 3, 1)/8 of pixels 2x−1 to 2x+2
// each way, where the edge's pixels repeat. If that is not finite, it is the mean of those of the sixteen that are.
type Halve struct{ Dst, Src Level }

// Prime makes the canvas that a sweep reads: a copy of a level, with as wide a margin on each side, where the edge's
// pixels repeat.
type Prime struct {
	Dst, Src Level
	// Faint, if it is not 0, asks for the two planes of a grey level's Direction instead, which is 0 in the margin.
	Faint float32
}

// Margin returns the width of the margin.
func (k *Prime) Margin() int { return (k.Dst.Width - k.Src.Width) / 2 }

// Slopes returns how much the light rises across and down a square of 3×3 samples, each way over two pixels.
func Slopes(above, middle, below [3]float32) (across, down float32) {
	across = ((above[2] - above[0]) + (below[2] - below[0]) + 2*(middle[2]-middle[0])) / 4
	return across, ((below[0] - above[0]) + (below[2] - above[2]) + 2*(below[1]-above[1])) / 4
}

// Direction scales slopes to a length of 1, or by 1/faint if they are fainter than that. If not finite they become 0.
func Direction(across, down, faint float32) (x, y float32) {
	length := root(across*across + down*down)
	if !(length <= maxFloat) {
		return 0, 0
	}
	scale := 1 / max(length, faint)
	return across * scale, down * scale
}
