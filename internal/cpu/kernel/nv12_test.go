package kernel_test

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/kernel"
	"github.com/pixlane/pixlane/pixel"
)

func TestToNV12(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, k kernel.Set, r *rand.Rand) {
		eachSource(t, r, func(src pixel.Image, place func(pixel.Format) pixel.Image) {
			if src.Width < 2 || src.Height < 2 {
				return
			}
			// The parts end where the whole images do, which may be at a guard page.
			part := func(m pixel.Image, height int) pixel.Image {
				return m.Region(image.Rect(m.Width%2, m.Height-height, m.Width, m.Height))
			}
			run := func(k kernel.Set, luma, chroma pixel.Image) {
				k.ToNV12(part(luma, src.Height&^1), part(chroma, src.Height/2), part(src, src.Height&^1), backend.NV12Of(src))
			}
			luma, chroma := place(pixel.Gray8), place(pixel.Gray8)
			wantLuma, wantChroma := clone(luma), clone(chroma)
			run(portable, wantLuma, wantChroma)
			run(k, luma, chroma)
			if !bytes.Equal(luma.Pix, wantLuma.Pix) || !bytes.Equal(chroma.Pix, wantChroma.Pix) {
				t.Fatalf("%v with white %v differs from its twin", src, src.White)
			}
		})
	})
}
