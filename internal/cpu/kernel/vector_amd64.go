package kernel

import (
	"image"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/pixlane/pixlane/pixel"
)

// vector is a set of generated routines. What they leave, or have no routine for, falls to portable.
//
// The routines read the fields of their arguments by name, so the types that end in Args are shared with the generator.
type vector struct {
	portable
	name  string
	index int // among the generator's instruction sets
	width int // of a vector, in bytes
}

// maxWidth is the width of the widest vector, in bytes.
const maxWidth = 64

func (v *vector) Name() string { return v.name }

func vectorSets() (sets []Set) {
	x86 := &cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI1 {
		return nil
	}
	sets = append(sets, &vector{name: "avx2", index: 0, width: 32})
	if x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL {
		sets = append(sets, &vector{name: "avx512", index: 1, width: 64})
	}
	return sets
}

// A cursor walks through rows. It moves by step bytes after each step, and by skip after each row.
type cursor struct {
	at         *byte
	step, skip int
}

// flatCursor walks through a slice, so many elements a step.
func flatCursor[T any](s []T, step int) cursor {
	return cursor{at: (*byte)(unsafe.Pointer(&s[0])), step: step * int(unsafe.Sizeof(s[0]))}
}

// A walk is so many steps of some pixels along each row.
type walk struct{ steps, pixels int }

// walkOf returns the longest walk through m in steps of so many pixels, each of which touches reach bytes.
func walkOf(m pixel.Image, pixels, reach int) walk {
	step := pixels * m.Format.Size()
	return walk{max(0, m.Width*m.Format.Size()-reach+step) / step, pixels}
}

func (w walk) cursor(m pixel.Image) cursor {
	step := w.pixels * m.Format.Size()
	return cursor{&m.Pix[rowsOf(m).top], step, m.Stride - w.steps*step}
}

// rest returns the columns of m that the walk leaves, which may be the zero Image.
func (w walk) rest(m pixel.Image) pixel.Image {
	return m.Region(image.Rectangle{image.Pt(w.steps*w.pixels, 0), image.Pt(m.Width, m.Height)})
}

// alternateRows returns the even or the odd rows of m, which has at least one of them.
func alternateRows(m pixel.Image, parity int) pixel.Image {
	last := m.Height - 1 - (m.Height-1-parity)%2
	m = m.Region(image.Rect(0, parity, m.Width, last+1))
	m.Height, m.Stride = (m.Height+1)/2, 2*m.Stride
	return m
}

const types = 3

func typeForm(m pixel.Image) int { return int(m.Format.Type() - pixel.Uint8) }

// pixelForm numbers the formats by their samples, 1, 3 or 4, and then by their type.
func pixelForm(m pixel.Image) int { return max(0, m.Format.Layout().Samples()-2)*types + typeForm(m) }

func formIf(second bool) int {
	if second {
		return 1
	}
	return 0
}

// A pick is the byte shuffles that take one lane out of four colour pixels and widen it to 32 bits. The pixels come in
// a group of 12 or 16 bytes for each byte of a sample, and each group has its shuffle.
type pick [4][maxWidth]byte

// picks is indexed by pixelForm and lane.
var picks = func() (picks [3 * types][3]pick) {
	for form := types; form < len(picks); form++ {
		samples, size := form/types+2, 1<<(form%types)
		for lane := range picks[form] {
			for group := range size {
				for i := range picks[form][lane][group] {
					pixel, b, perGroup := i/4%4, i%4, 4/size
					from := 0x80 // makes a zero
					if pixel/perGroup == group && b < size {
						from = (pixel%perGroup*samples+lane)*size + b
					}
					picks[form][lane][group][i] = byte(from)
				}
			}
		}
	}
	return picks
}()

// pickReach returns how many bytes a routine reads to pick from so many pixels.
func pickReach(m pixel.Image, pixels int) int {
	return pixels*m.Format.Size() + 4*formIf(m.Format.Layout().Samples() == 3)
}

func pickWalk(m pixel.Image, pixels int) walk { return walkOf(m, pixels, pickReach(m, pixels)) }
