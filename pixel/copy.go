package pixel

import "fmt"

// Copy copies src to dst, which must have the same size and not overlap it. Padding is left alone.
//
// The formats may differ as long as every colour value survives unchanged: channels are reordered, grey is repeated
// as red, green and blue, and samples widen from 8 to 16 bits or to float32. Alpha is dropped where dst has none, and
// where only dst has one it is opaque (the white level, or 1 for float32).
func Copy(dst, src Image) error {
	if err := dst.Check(); err != nil {
		return err
	}
	if err := src.Check(); err != nil {
		return err
	}
	convert := rowConverter(dst, src)
	if convert == nil || dst.Bounds() != src.Bounds() {
		return fmt.Errorf("%w: %v cannot hold a copy of %v", ErrInvalid, dst, src)
	}
	for y := range src.Height {
		convert(dst.Row(y), src.Row(y))
	}
	return nil
}

// rowConverter returns nil where values would be lost.
func rowConverter(dst, src Image) func(dst, src []byte) {
	if dst.Format == src.Format {
		return func(dst, src []byte) { copy(dst, src) }
	}
	to, from := dst.Format.Layout(), src.Format.Layout()
	if to.Colors() < from.Colors() {
		return nil
	}
	switch [2]Type{dst.Format.Type(), src.Format.Type()} {
	case [2]Type{Uint8, Uint8}:
		return reorder[uint8, uint8](to, from, uint8(dst.WhiteLevel()))
	case [2]Type{Uint16, Uint8}:
		return reorder[uint16, uint8](to, from, uint16(dst.WhiteLevel()))
	case [2]Type{Uint16, Uint16}:
		return reorder[uint16, uint16](to, from, uint16(dst.WhiteLevel()))
	case [2]Type{Int16, Int16}:
		return reorder[int16, int16](to, from, int16(dst.WhiteLevel()))
	case [2]Type{Float32, Uint8}:
		return reorder[float32, uint8](to, from, 1)
	case [2]Type{Float32, Uint16}:
		return reorder[float32, uint16](to, from, 1)
	case [2]Type{Float32, Int16}:
		return reorder[float32, int16](to, from, 1)
	case [2]Type{Float32, Float32}:
		return reorder[float32, float32](to, from, 1)
	}
	return nil
}

func reorder[D, S Sample](to, from Layout, opaque D) func(dst, src []byte) {
	toStep, fromStep := to.Samples(), from.Samples()
	return func(dstRow, srcRow []byte) {
		dst, src := Samples[D](dstRow), Samples[S](srcRow)
		for c := range toStep {
			if c == 3 && from.Channels() < 4 && from != to {
				for i := c; i < len(dst); i += toStep {
					dst[i] = opaque
				}
				continue
			}
			for i, j := to.Index(c), from.Index(c%fromStep); i < len(dst); i, j = i+toStep, j+fromStep {
				dst[i] = D(src[j])
			}
		}
	}
}
