package kernel

import (
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cpu/vec"
	"github.com/pixlane/pixlane/pixel"
)

var videos = family[vec.VideoArgs]{
	vec.Video1U8, vec.Video1U16, vec.Video1F32, vec.Video3U8, vec.Video3U16, vec.Video3F32, vec.Video4U8, vec.Video4U16, vec.Video4F32,
}

func (v *vector) ToNV12(luma, chroma, src pixel.Image, c backend.NV12) {
	width := pickable(src, v.lanes)
	if width > 0 {
		a := vec.VideoArgs{
			Luma: vec.RowsOf(luma), Chroma: vec.RowsOf(chroma), Src: vec.RowsOf(src), Height: src.Height, Width: width, Picks: picksOf(src),
			Y: c.Y, Cb: c.Cb, Cr: c.Cr, LumaBias: backend.LumaBias, ChromaBias: backend.ChromaBias, Scale: c.Scale,
		}
		if src.Format.Layout() == pixel.Gray {
			a.Y = [3]int32{1: c.Y[0] + c.Y[1] + c.Y[2]}
			Fill(chroma, backend.NeutralChroma)
		}
		videos[pixelForm(src)].Run(v.isa, &a)
	}
	v.portable.ToNV12(from(luma, width), from(chroma, width), from(src, width), c)
}
