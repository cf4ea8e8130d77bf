package kernel

import (
	"image"
	"runtime"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

// vector runs the kernels of package vec. What they leave of a row, or have no kernel for, falls to portable.
type vector struct {
	portable
	name string
	isa  vec.ISA
	// lanes is the number of float32 in a vector.
	lanes int
}

func (v *vector) Name() string { return v.name }

func vectorSets() (sets []Set) {
	add := func(name string, present bool) {
		if isa := vec.Named(name); present {
			sets = append(sets, &vector{name: name, isa: isa, lanes: isa.Width() / 4})
		}
	}
	x86 := &cpu.X86
	avx2 := runtime.GOARCH == "amd64" && x86.HasAVX2 && x86.HasFMA && x86.HasBMI1
	add("avx2", avx2)
	add("avx512", avx2 && x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL)
	add("neon", runtime.GOARCH == "arm64")
	return sets
}

// walkable returns how many columns of m can be taken in steps of so many pixels, each of which touches reach bytes.
func walkable(m pixel.Image, pixels, reach int) int {
	step := pixels * m.Format.Size()
	return max(0, m.Width*m.Format.Size()-reach+step) / step * pixels
}

// from returns the columns of m from x on, which may be the zero Image.
func from(m pixel.Image, x int) pixel.Image {
	return m.Region(image.Rectangle{image.Pt(x, 0), image.Pt(m.Width, m.Height)})
}

// A family holds a kernel for each pixelForm.
type family[A any] [3 * types]vec.Kernel[A]

const types = 3

// pixelForm numbers the formats by their samples, 1, 3 or 4, and then by their type.
func pixelForm(m pixel.Image) int {
	return max(0, m.Format.Layout().Samples()-2)*types + int(m.Format.Type()-pixel.Uint8)
}

// A pick is the twin of struct Pick in pixels.h.
type pick [4][16]byte

// picks is indexed by pixelForm and by the place of a colour in a pixel.
var picks = func() (picks [3 * types][3]pick) {
	for form := types; form < len(picks); form++ {
		samples, size := form/types+2, 1<<(form%types)
		for lane := range picks[form] {
			for group := range size {
				for i := range picks[form][lane][group] {
					pixel, b, perGroup := i/4, i%4, 4/size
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

func picksOf(m pixel.Image) unsafe.Pointer { return unsafe.Pointer(&picks[pixelForm(m)]) }

// pickable is walkable for a kernel that picks colours, and so reads past a pixel of three samples.
func pickable(m pixel.Image, pixels int) int {
	reach := pixels * m.Format.Size()
	if m.Format.Layout().Samples() == 3 {
		reach += 4
	}
	return walkable(m, pixels, reach)
}
