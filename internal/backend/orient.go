package backend

// Mirror copies a surface to another of the same size and format, with each row from right to left.
type Mirror struct{ Dst, Src Surface }

// Transpose copies the columns of a surface to the rows of another of the same format.
type Transpose struct{ Dst, Src Surface }

// UpsideDown returns the same pixels with the last row first.
func (s Surface) UpsideDown() Surface {
	if s.Pix == nil {
		s.Addr += uint64((s.Height - 1) * s.Stride)
	}
	s.Stride = -s.Stride
	return s
}
