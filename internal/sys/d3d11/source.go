package d3d11

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

// A source is the core.TextureSource for a texture.
type source struct {
	texture, device, context, multithread *Object

	desc     TextureDesc
	texels   backend.Texels
	obstacle error

	// Our own textures are made when first needed.
	resolved, plain, staging *Object
}

// newSource takes over the reference, unless it fails.
func newSource(texture *Object) (_ *source, err error) {
	s := &source{texture: texture, desc: DescOf(texture)}
	if s.texels, err = s.desc.texels(); err != nil {
		return nil, err
	}
	getDevice.Do(texture, uintptr(unsafe.Pointer(&s.device)))
	s.context = ImmediateContext(s.device)
	s.multithread, _ = s.device.Query(multithread) // a single-threaded device has none
	if kind := unregistrable(texture, s.desc); kind != "" {
		s.obstacle = fmt.Errorf("the texture (%v) is %s, so CUDA cannot register it", s.desc, kind)
	}
	return s, nil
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
	case d.BindFlags&BindRenderTarget != 0 && !isOffscreen(texture):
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
	for _, o := range []*Object{s.resolved, s.plain, s.staging, s.texture, s.multithread, s.context, s.device} {
		o.Release()
	}
}

// lock keeps other threads off the immediate context, which CUDA uses too, if the host has asked for that protection.
func (s *source) lock() (unlock func()) {
	if s.multithread == nil {
		return func() {}
	}
	runtime.LockOSThread()
	enter.Do(s.multithread)
	return func() {
		leave.Do(s.multithread)
		runtime.UnlockOSThread()
	}
}

func (s *source) Reachable() bool { return true }

func (s *source) Texture() (backend.Texture, error) { return s.handle(s.texture), s.obstacle }

func (s *source) Copy() (backend.Texture, error) {
	err := s.copyTo(&s.plain, TextureDesc{Usage: usageDefault, BindFlags: BindShaderResource})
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

// copyTo copies the first level and slice to a texture of ours, with the usage and flags given.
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
		if err := s.create(&s.resolved, TextureDesc{Format: typed, Usage: usageDefault, BindFlags: BindShaderResource}); err != nil {
			return err
		}
		resolveSubresource.Do(s.context, s.resolved.Address(), 0, from.Address(), 0, uintptr(typed))
		from = s.resolved
	}
	copySubresourceRegion.Do(s.context, (*own).Address(), 0, 0, 0, 0, from.Address(), 0, 0)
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
