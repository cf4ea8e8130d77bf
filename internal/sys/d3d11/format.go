package d3d11

import (
	"fmt"
	"image"
	"strings"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// Format is DXGI_FORMAT.
type Format uint32

var formats = map[Format]struct {
	name  string
	frame pixel.Format // zero for those that are listed only to be refused by name
	plain Format       // has the same bits, and CUDA takes it
}{
	1:   {"R32G32B32A32_TYPELESS", pixel.RGBA32F, 2},
	2:   {"R32G32B32A32_FLOAT", pixel.RGBA32F, 2},
	9:   {name: "R16G16B16A16_TYPELESS"},
	10:  {"R16G16B16A16_FLOAT", pixel.RGBA32F, 10},
	11:  {"R16G16B16A16_UNORM", pixel.RGBA16, 11},
	12:  {"R16G16B16A16_UINT", pixel.RGBA16, 12},
	24:  {name: "R10G10B10A2_UNORM"},
	26:  {name: "R11G11B10_FLOAT"},
	27:  {"R8G8B8A8_TYPELESS", pixel.RGBA8, 28},
	28:  {"R8G8B8A8_UNORM", pixel.RGBA8, 28},
	29:  {"R8G8B8A8_UNORM_SRGB", pixel.RGBA8, 28},
	30:  {"R8G8B8A8_UINT", pixel.RGBA8, 30},
	39:  {"R32_TYPELESS", pixel.Gray32F, 41},
	41:  {"R32_FLOAT", pixel.Gray32F, 41},
	49:  {name: "R8G8_UNORM"},
	53:  {name: "R16_TYPELESS"},
	54:  {"R16_FLOAT", pixel.Gray32F, 54},
	56:  {"R16_UNORM", pixel.Gray16, 56},
	57:  {"R16_UINT", pixel.Gray16, 57},
	60:  {"R8_TYPELESS", pixel.Gray8, 61},
	61:  {"R8_UNORM", pixel.Gray8, 61},
	62:  {"R8_UINT", pixel.Gray8, 62},
	87:  {"B8G8R8A8_UNORM", pixel.BGRA8, 87},
	88:  {"B8G8R8X8_UNORM", pixel.BGRX8, 88},
	90:  {"B8G8R8A8_TYPELESS", pixel.BGRA8, 87},
	91:  {"B8G8R8A8_UNORM_SRGB", pixel.BGRA8, 87},
	92:  {"B8G8R8X8_TYPELESS", pixel.BGRX8, 88},
	93:  {"B8G8R8X8_UNORM_SRGB", pixel.BGRX8, 88},
	103: {name: "NV12"},
}

func (f Format) String() string {
	if known, ok := formats[f]; ok {
		return "DXGI_FORMAT_" + known.name
	}
	return fmt.Sprintf("DXGI_FORMAT %d", uint32(f))
}

func (f Format) is(kind string) bool { return strings.HasSuffix(formats[f].name, kind) }

// texels describes the whole of a texture's first level and slice.
func (d TextureDesc) texels() (backend.Texels, error) {
	size := image.Pt(int(d.Width), int(d.Height))
	t := backend.Texels{Size: size, Format: formats[d.Format].frame, Half: d.Format.is("16_FLOAT")}
	var cause string
	switch {
	case d.BindFlags&bindDepthStencil != 0:
		cause = "it is a depth buffer; draw it into a DXGI_FORMAT_R32_FLOAT texture"
	case d.Format.is("16_TYPELESS"):
		cause = "its samples may be integers or half floats; copy it to a texture whose format says which"
	case t.Format == 0:
		cause = "no frame has that format; draw it into a texture of one or four channels of 8 or 16 bits, or of floats"
	case d.Format.is("UINT") && d.SampleDesc.Count > 1:
		cause = "Direct3D cannot resolve multisampled integers; draw it into a texture with one sample"
	default:
		return t, nil
	}
	return t, fmt.Errorf("%w: the Direct3D 11 texture (%v) cannot be read: %s", pixel.ErrInvalid, d, cause)
}
