package texture_test

import (
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/cpu"
	"github.com/pixlane/pixlane/internal/sys/d3d11"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/texture"
)

var (
	addRef                 = d3d11.Method{Interface: "IUnknown", Name: "AddRef", Slot: 1}
	createTexture2D        = d3d11.Method{Interface: "ID3D11Device", Name: "CreateTexture2D", Slot: 5}
	createRenderTargetView = d3d11.Method{Interface: "ID3D11Device", Name: "CreateRenderTargetView", Slot: 9}
	getImmediateContext    = d3d11.Method{Interface: "ID3D11Device", Name: "GetImmediateContext", Slot: 40}
	updateSubresource      = d3d11.Method{Interface: "ID3D11DeviceContext", Name: "UpdateSubresource", Slot: 48}
	clearRenderTargetView  = d3d11.Method{Interface: "ID3D11DeviceContext", Name: "ClearRenderTargetView", Slot: 50}
	getDesc                = d3d11.Method{Interface: "ID3D11Texture2D", Name: "GetDesc", Slot: 10}
	acquireSync            = d3d11.Method{Interface: "IDXGIKeyedMutex", Name: "AcquireSync", Slot: 8}
	getBuffer              = d3d11.Method{Interface: "IDXGISwapChain", Name: "GetBuffer", Slot: 9}
	getDevice              = d3d11.Method{Interface: "ID3D11Texture2D", Name: "GetDevice", Slot: 3}
)

var dxgiKeyedMutex = &d3d11.Interface{
	Name: "IDXGIKeyedMutex",
	ID:   d3d11.GUID{Data1: 0x9d8e1289, Data2: 0xd7b3, Data3: 0x465f, Data4: [8]byte{0x81, 0x26, 0x25, 0x0e, 0x34, 0x9a, 0xf8, 0x5d}},
}

const bindRenderTarget, bindDepthStencil, shared, keyedMutex = 0x20, 0x40, 0x2, 0x100

type textureDesc struct{ width, height, levels, slices, format, samples, quality, usage, bind, cpu, misc uint32 }

type dxgiFormat struct {
	code        uint32
	frame       pixel.Format
	half, plain bool
}

var (
	bgra        = dxgiFormat{87, pixel.BGRA8, false, true}
	dxgiFormats = []dxgiFormat{
		{1, pixel.RGBA32F, false, false}, {2, pixel.RGBA32F, false, true}, {10, pixel.RGBA32F, true, true},
		{11, pixel.RGBA16, false, true}, {12, pixel.RGBA16, false, true}, {27, pixel.RGBA8, false, false},
		{28, pixel.RGBA8, false, true}, {29, pixel.RGBA8, false, false}, {30, pixel.RGBA8, false, true},
		{39, pixel.Gray32F, false, false}, {41, pixel.Gray32F, false, true}, {54, pixel.Gray32F, true, true},
		{56, pixel.Gray16, false, true}, {57, pixel.Gray16, false, true}, {60, pixel.Gray8, false, false},
		{61, pixel.Gray8, false, true}, {62, pixel.Gray8, false, true}, bgra, {88, pixel.BGRX8, false, true},
		{90, pixel.BGRA8, false, false}, {91, pixel.BGRA8, false, false}, {92, pixel.BGRX8, false, false}, {93, pixel.BGRX8, false, false},
	}
)

// A d3dHost is a program with a Direct3D device.
type d3dHost struct {
	*testing.T
	d3d, context *d3d11.Object
	device       *pixlane.Device
}

func newD3DHost(t *testing.T) d3dHost {
	d3d, err := d3d11.CreateDevice(nil)
	if err != nil {
		t.Skip(err)
	}
	return hostOf(t, d3d)
}

func hostOf(t *testing.T, d3d *d3d11.Object) d3dHost {
	h := d3dHost{T: t, d3d: d3d, device: devicetest.Open(t, pixlane.Options{Device: "cpu"})}
	getImmediateContext.Do(d3d, uintptr(unsafe.Pointer(&h.context)))
	t.Cleanup(d3d.Release)
	t.Cleanup(h.context.Release)
	return h
}

// create makes a texture, by default of one level, slice and sample.
func (h d3dHost) create(d textureDesc) (tex *d3d11.Object) {
	h.Helper()
	d.levels, d.slices, d.samples = max(d.levels, 1), max(d.slices, 1), max(d.samples, 1)
	must(h.T, createTexture2D.Call(h.d3d, uintptr(unsafe.Pointer(&d)), 0, uintptr(unsafe.Pointer(&tex))))
	h.Cleanup(tex.Release)
	return tex
}

func describe(tex *d3d11.Object) (d textureDesc) {
	getDesc.Do(tex, uintptr(unsafe.Pointer(&d)))
	return d
}

// draw fills a texture with noise.
func (h d3dHost) draw(tex *d3d11.Object, f dxgiFormat) pixel.Image {
	d := describe(tex)
	p := noise(image.Pt(int(d.width), int(d.height)), f.frame, f.frame.Layout().Samples(), f.half)
	texels := slices.Concat(p.rows...)
	updateSubresource.Do(h.context, tex.Address(), 0, 0, uintptr(unsafe.Pointer(&texels[0])), uintptr(len(p.rows[0])), 0)
	return p.want
}

func (h d3dHost) open(tex *d3d11.Object) *texture.Texture {
	h.Helper()
	opened, err := texture.Direct3D11(h.device, unsafe.Pointer(tex))
	must(h.T, err)
	h.Cleanup(func() { must(h.T, opened.Close()) })
	return opened
}

// check wants the picture through the public calls, on the CPU, and by that route on a stand-in for CUDA.
func (h d3dHost) check(tex *d3d11.Object, want pixel.Image, route core.Route, reason string) {
	h.Helper()
	opened := h.open(tex)
	checkPixels(h.T, frameOf(h.T, opened), want)
	checkRoute(h.T, opened, texture.ReadBack)

	reader, frame := h.reader(tex), h.importerFrame(new(importer), want)
	must(h.T, reader.Read(into(frame)))
	checkPixels(h.T, (*pixlane.Frame)(frame), want)
	if got, why := reader.Route(); got != route || !strings.Contains(fmt.Sprint(why), reason) {
		h.Errorf("%+v: the route is %v (%v), want %v (%s)", describe(tex), got, why, route, reason)
	}
}

func (h d3dHost) reader(tex *d3d11.Object) *d3d11.Reader {
	h.Helper()
	reader, err := d3d11.NewReader(tex)
	must(h.T, err)
	h.Cleanup(func() { must(h.T, reader.Close()) })
	return reader
}

func into(frame *core.Frame) func(image.Point, pixel.Format) (*core.Frame, error) {
	return func(image.Point, pixel.Format) (*core.Frame, error) { return frame, nil }
}

// An importer stands in for CUDA. It refuses what NVIDIA's documents rule out, and reads the rest with a reader of its own.
type importer struct {
	backend.Device
	registrations int
}

func (h d3dHost) importerFrame(gpu *importer, like pixel.Image) *core.Frame {
	var err error
	gpu.Device, err = cpu.Open("", 1)
	must(h.T, err)
	device := core.NewDevice(gpu)
	h.Cleanup(func() { must(h.T, device.Close()) })
	frame, err := device.NewFrame(like.Width, like.Height, like.Format)
	must(h.T, err)
	return frame
}

func (*importer) SameGPU(backend.Texture) error { return nil }

func (i *importer) Register(t backend.Texture) (backend.Registration, error) {
	tex := *(**d3d11.Object)(unsafe.Pointer(&t.Resource))
	d := describe(tex)
	if d.misc != 0 || d.samples != 1 || !slices.ContainsFunc(dxgiFormats, func(f dxgiFormat) bool { return f.code == d.format && f.plain }) {
		return nil, errors.New("refused by the stand-in")
	}
	i.registrations++
	reader, err := d3d11.NewReader(tex)
	return registration{reader, core.NewDevice(i.Device)}, err
}

type registration struct {
	*d3d11.Reader
	device *core.Device
}

func (r registration) Read(dst backend.Surface, _ backend.Texels) error {
	frame, _ := r.device.HostFrame(dst.Image)
	return r.Reader.Read(into(frame))
}

func TestDirect3DFormats(t *testing.T) {
	h := newD3DHost(t)
	for _, f := range dxgiFormats {
		route, reason := core.Copied, "typeless or sRGB"
		if f.plain {
			route, reason = core.Mapped, "nil"
		}
		tex := h.create(textureDesc{width: 67, height: 19, format: f.code})
		h.check(tex, h.draw(tex, f), route, reason)
	}
}

func TestDirect3DKinds(t *testing.T) {
	h := newD3DHost(t)
	tex := h.create(textureDesc{width: 40, height: 9, format: bgra.code, levels: 3, slices: 2})
	h.check(tex, h.draw(tex, bgra), core.Mapped, "nil")
	tex = h.create(textureDesc{width: 40, height: 9, format: bgra.code, misc: shared, bind: bindRenderTarget})
	h.check(tex, h.draw(tex, bgra), core.Copied, "MiscFlags=0x2) is shared")

	tex = h.create(textureDesc{width: 40, height: 9, format: bgra.code, misc: keyedMutex, bind: bindRenderTarget})
	if mutex, err := tex.Query(dxgiKeyedMutex); err == nil {
		defer mutex.Release()
		must(t, acquireSync.Call(mutex, 0, 0))
	}
	h.check(tex, h.draw(tex, bgra), core.Copied, "MiscFlags=0x100) is shared")

	for format, view := range map[uint32]uint32{27: 28, 28: 28, 29: 29} {
		tex = h.create(textureDesc{width: 40, height: 9, format: format, samples: 4, bind: bindRenderTarget})
		const multisampledView = 6
		var target *d3d11.Object
		must(t, createRenderTargetView.Call(h.d3d, tex.Address(), uintptr(unsafe.Pointer(&[5]uint32{view, multisampledView})), uintptr(unsafe.Pointer(&target))))
		clearRenderTargetView.Do(h.context, target.Address(), uintptr(unsafe.Pointer(&[4]float32{1, 0, 1, 0.2})))
		target.Release()
		h.check(tex, pixel.Wrap(slices.Repeat([]uint8{255, 0, 255, 51}, 40*9), 40, 9, pixel.RGBA), core.Copied, "is multisampled")
	}
}

func TestDirect3DBackBuffer(t *testing.T) {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	const hardware, sdkVersion, renderTargetOutput = 1, 7, 0x20
	desc := &struct { // DXGI_SWAP_CHAIN_DESC
		mode                             [7]uint32
		samples, quality, usage, buffers uint32
		window                           uintptr
		windowed, effect, flags          uint32
	}{mode: [7]uint32{48, 32, 0, 0, bgra.code}, samples: 1, usage: renderTargetOutput, buffers: 1, window: hiddenWindow(t), windowed: 1}
	var chain, buffer, d3d *d3d11.Object
	library("d3d11.dll")("D3D11CreateDeviceAndSwapChain").Call(0, hardware, 0, 0, 0, 0, sdkVersion,
		uintptr(unsafe.Pointer(desc)), uintptr(unsafe.Pointer(&chain)), 0, 0, 0)
	if chain == nil {
		t.Skip("there is no swap chain to be had")
	}
	t.Cleanup(chain.Release)
	must(t, getBuffer.Call(chain, 0, uintptr(unsafe.Pointer(&d3d11.Texture2D.ID)), uintptr(unsafe.Pointer(&buffer))))
	t.Cleanup(buffer.Release)
	getDevice.Do(buffer, uintptr(unsafe.Pointer(&d3d)))
	h := hostOf(t, d3d)
	h.check(buffer, h.draw(buffer, bgra), core.Copied, "is a back buffer")
}

// A desktop's picture is read again and again, without its alpha.
func TestDirect3DRegistersOnce(t *testing.T) {
	h := newD3DHost(t)
	for _, misc := range []uint32{0, shared} {
		tex, gpu := h.create(textureDesc{width: 30, height: 20, format: bgra.code, misc: misc}), new(importer)
		reader, frame := h.reader(tex), h.importerFrame(gpu, pixel.Image{Width: 30, Height: 20, Format: pixel.BGRX8})
		for range 3 {
			want := h.draw(tex, bgra)
			want.Format = pixel.BGRX8
			must(t, reader.Read(into(frame)))
			checkPixels(t, (*pixlane.Frame)(frame), want)
		}
		if gpu.registrations != 1 {
			t.Errorf("%+v: three frames made %d registrations", describe(tex), gpu.registrations)
		}
		checkError(t, h.reader(h.create(textureDesc{width: 30, height: 20, format: 28})).Read(into(frame)), pixlane.ErrMismatch, "gives 30x20 rgba8")
	}
}

func TestDirect3DRefusals(t *testing.T) {
	h := newD3DHost(t)
	for text, o := range map[string]*d3d11.Object{
		"is nil": nil,
		"IUnknown::QueryInterface(ID3D11Texture2D) failed with E_NOINTERFACE (0x80004002)": h.d3d,
		"8x4 DXGI_FORMAT_R10G10B10A2_UNORM":                                                h.create(textureDesc{width: 8, height: 4, format: 24}),
		"integers or half floats":                                                          h.create(textureDesc{width: 8, height: 4, format: 9}),
		"depth buffer":                                                                     h.create(textureDesc{width: 8, height: 4, format: 39, bind: bindDepthStencil}),
	} {
		_, err := texture.Direct3D11(h.device, unsafe.Pointer(o))
		checkError(t, err, pixlane.ErrInvalid, text)
	}
}

func TestDirect3DCloseReleasesEverything(t *testing.T) {
	h := newD3DHost(t)
	tex := h.create(textureDesc{width: 8, height: 4, format: 28, samples: 4, bind: bindRenderTarget})
	references := func() [2]uint32 {
		defer tex.Release()
		defer h.d3d.Release()
		return [2]uint32{uint32(addRef.Do(tex)), uint32(addRef.Do(h.d3d))}
	}
	before := references()
	opened := h.open(tex)
	frameOf(t, opened)
	must(t, elsewhere(h.device.Close))
	_, err := opened.Frame()
	checkError(t, err, pixlane.ErrClosed, "device")
	must(t, opened.Close())
	must(t, opened.Close())
	if after := references(); after != before {
		t.Errorf("the texture and its device had %v references, and have %v", before, after)
	}
}
