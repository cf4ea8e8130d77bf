package d3d11

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A source is the core.TextureSource for the textures of one device and description.
type source struct {
	device, context, multithread *Object
	desc                         TextureDesc
	first                        *Object // only ever compared
	obstacle                     error

	// Our own textures are made when first needed.
	resolved, plain, staging *Object

	// What is being read.
	texture *Object
	texels  backend.Texels
}

func newSource(texture *Object, desc TextureDesc) *source {
	s := &source{desc: desc, first: texture}
	getDevice.Do(texture, uintptr(unsafe.Pointer(&s.device)))
	getImmediateContext.Do(s.device, uintptr(unsafe.Pointer(&s.context)))
	s.multithread, _ = s.device.Query(multithread) // a single-threaded device has none
	if kind := unregistrable(texture, desc); kind != "" {
		s.obstacle = fmt.Errorf("the texture (%v) is %s, so CUDA cannot register it", desc, kind)
	}
	return s
}

func unregistrable(texture *Object, d TextureDesc) string {
	switch {
	case d.MiscFlags&(miscShared|miscKeyedMutex|miscNTHandle) != 0:
		return "shared"
	case d.SampleDesc.Count > 1:
		return "multisampled"
	case d.Format != formats[d.Format].plain:
		return "typeless or sRGB"
	case d.Usage == usageStaging:
		return "a staging texture"
	case d.BindFlags&bindRenderTarget != 0 && !isOffscreen(texture):
		return "a back buffer, or may be one"
	}
	return ""
}

// isOffscreen reports whether DXGI vouches that the texture is not a back buffer.
func isOffscreen(texture *Object) bool {
	resource, err := texture.Query(dxgiResource)
	defer resource.Release()
	var usage uint32
	return err == nil && getUsage.Call(resource, uintptr(unsafe.Pointer(&usage))) == nil && usage&usageBackBuffer == 0
}

func (s *source) release() {
	for _, o := range []*Object{s.resolved, s.plain, s.staging, s.multithread, s.context, s.device} {
		o.Release()
	}
}

func (s *source) Reachable() bool { return true }

var errSeveral = errors.New("the texture is not the same one each time, and registering one is slow")

func (s *source) Texture() (backend.Texture, error) {
	if s.obstacle == nil && s.texture != s.first {
		s.obstacle = errSeveral
	}
	return s.handle(s.texture), s.obstacle
}

func (s *source) Copy() (backend.Texture, error) {
	err := s.copyTo(&s.plain, TextureDesc{Usage: usageDefault, BindFlags: bindShaderResource})
	return s.handle(s.plain), err
}

func (s *source) handle(texture *Object) backend.Texture {
	return backend.Texture{Resource: texture.Address(), Device: s.device.Address()}
}

func (s *source) ReadBack(use func(pixel.Image) error) error {
	if err := s.copyTo(&s.staging, TextureDesc{Usage: usageStaging, CPUAccessFlags: cpuAccessRead}); err != nil {
		return err
	}
	var mapped mappedSubresource
	if err := mapResource.Call(s.context, s.staging.Address(), 0, mapRead, 0, uintptr(unsafe.Pointer(&mapped))); err != nil {
		return within(err, "a staging copy of %v", s.desc)
	}
	defer unmapResource.Do(s.context, s.staging.Address(), 0)
	img := pixel.Image{Width: s.texels.Size.X, Height: s.texels.Size.Y, Stride: int(mapped.RowPitch), Format: s.texels.Stored()}
	img.Pix = unsafe.Slice(mapped.pData, (img.Height-1)*img.Stride+img.Width*img.Format.Size())
	return use(img)
}

// copyTo copies the region to the same place in a texture of ours, with the usage and flags given.
func (s *source) copyTo(own **Object, desc TextureDesc) error {
	desc.Format = formats[s.desc.Format].plain
	if err := s.create(own, desc); err != nil {
		return err
	}
	from := s.texture
	if s.desc.SampleDesc.Count > 1 {
		// Resolving, unlike copying, needs the source's own type.
		typed := s.desc.Format
		if typed.is("TYPELESS") {
			typed = desc.Format
		}
		if err := s.create(&s.resolved, TextureDesc{Format: typed, Usage: usageDefault, BindFlags: bindShaderResource}); err != nil {
			return err
		}
		resolveSubresource.Do(s.context, s.resolved.Address(), 0, from.Address(), 0, uintptr(typed))
		from = s.resolved
	}
	r := s.texels.Region
	part := box{uint32(r.Min.X), uint32(r.Min.Y), 0, uint32(r.Max.X), uint32(r.Max.Y), 1}
	copySubresourceRegion.Do(s.context, (*own).Address(), 0, uintptr(r.Min.X), uintptr(r.Min.Y), 0, from.Address(), 0, uintptr(unsafe.Pointer(&part)))
	return nil
}

// create makes a texture of the source's size, unless it is there.
func (s *source) create(own **Object, desc TextureDesc) error {
	if *own != nil {
		return nil
	}
	desc.Width, desc.Height = s.desc.Width, s.desc.Height
	return CreateTexture(own, s.device, desc)
}

// CreateTexture makes a texture of one level, one slice and one sample.
func CreateTexture(texture **Object, device *Object, desc TextureDesc) error {
	desc.MipLevels, desc.ArraySize, desc.SampleDesc.Count = 1, 1, 1
	return within(createTexture2D.Call(device, uintptr(unsafe.Pointer(&desc)), 0, uintptr(unsafe.Pointer(texture))), "%v", desc)
}
