package texture_test

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/texture"
)

// invertPTX inverts the colours of an rgba8 frame. A row of the grid takes a row of pixels.
const invertPTX = `.version 6.3
.target sm_53
.address_size 64
.visible .entry invert(.param .align 8 .b8 args[24]) {
	.reg .pred %outside;
	.reg .b32 %block, %thread, %row, %color;
	.reg .b64 %data, %stride, %width, %x, %y;
	ld.param.u64 %data, [args];
	ld.param.u64 %stride, [args+8];
	ld.param.u64 %width, [args+16];
	mov.u32 %block, %ctaid.x;
	mov.u32 %thread, %tid.x;
	mov.u32 %row, %ctaid.y;
	mad.lo.u32 %thread, %block, 256, %thread;
	cvt.u64.u32 %x, %thread;
	cvt.u64.u32 %y, %row;
	setp.ge.u64 %outside, %x, %width;
	@%outside ret;
	mad.lo.u64 %data, %y, %stride, %data;
	mad.lo.u64 %data, %x, 4, %data;
	ld.u32 %color, [%data];
	xor.b32 %color, %color, 0xFFFFFF;
	st.u32 [%data], %color;
	ret;
}
`

func invert(m pixlane.Memory) error {
	module, err := cudriver.LoadModule([]byte(invertPTX))
	if err != nil {
		return err
	}
	kernel, err := module.Kernel("invert")
	if err != nil {
		return err
	}
	args := unsafe.Pointer(&[3]uintptr{m.Pointer, uintptr(m.Stride), uintptr(m.Width)})
	return cudriver.Stream(m.Stream).Launch(kernel, cudriver.Grid{X: (m.Width + 255) / 256, Y: m.Height, Z: 1, Threads: 256}, &args)
}

// The pattern is in the frame only once the kernel has inverted it. Nothing here downloads a frame.
func TestOwnKernelAndMatcherOnATexture(t *testing.T) {
	sizes := []image.Point{{640, 480}, {1920, 1080}, {301, 97}}
	if testing.Short() {
		sizes = []image.Point{{64, 48}, {261, 50}, {41, 37}}
	}
	for _, c := range []struct {
		f                 glFormat
		immutable, shared bool
		route             texture.Route
	}{{rgba8, true, false, texture.Mapped}, {rgba8, false, false, texture.Copied}, {rgb8, true, false, texture.Copied}, {rgba8, true, true, texture.Mapped}} {
		t.Run(fmt.Sprintf("cuda,%s,immutable=%v,shared=%v", c.f.name, c.immutable, c.shared), func(t *testing.T) {
			h := newGLHost(t, pixlane.Options{Device: "cuda", SharedContext: c.shared}, defaultContext)
			name := h.create(c.f, c.f.noise(8, 8), c.immutable)
			tex := h.open(name)
			for _, size := range sizes {
				if c.immutable {
					h.deleteTexture(name)
					h.call("glBindTexture", glTexture2D, uintptr(name))
				}
				p := c.f.noise(size.X, size.Y)
				h.specify(glTexture2D, c.f, p, c.immutable)

				frame := frameOf(t, tex)
				checkRoute(t, tex, c.route)
				must(t, frame.Borrow(invert))
				at := image.Pt(size.X-19, 5)
				matches, _, err := invertedPattern(h, p.want, at).Find(frame, pixlane.FindOptions{})
				must(t, err)
				if len(matches) != 1 || image.Pt(matches[0].X, matches[0].Y) != at || matches[0].Score != 0 {
					t.Errorf("%v: the matches are %+v, want an exact one at %v", frame, matches, at)
				}
			}
		})
	}
}

func invertedPattern(h glHost, img pixel.Image, at image.Point) *pixlane.Pattern {
	const side = 16
	samples := make([]uint8, side*side*3)
	for i := range samples {
		samples[i] = 255 - uint8(img.At(at.X+i/3%side, at.Y+i/3/side, i%3))
	}
	pattern, err := h.device.NewPattern(pixel.Wrap(samples, side, side, pixel.RGB), pixlane.PatternOptions{Method: pixlane.SqDiff})
	must(h.T, err)
	return pattern
}

// Direct3D's textures are top-down. All but their registration is tried here on OpenGL's.
func TestATopDownMappedArray(t *testing.T) {
	for _, f := range []glFormat{rgba8, r8, rgba16F} {
		// Rows of a multiple of 512 bytes need no kernel.
		for _, width := range []int{600, 512, 3} {
			t.Run(fmt.Sprintf("cuda,%s,%d", f.name, width), func(t *testing.T) {
				h := newGLHost(t, pixlane.Options{Device: "cuda"}, defaultContext)
				p := f.noise(width, 20)
				slices.Reverse(p.rows)
				frame, err := h.device.NewFrame(width, 20, f.frame)
				must(t, err)
				gpu, dst := (*core.Frame)(frame).Device().Backend.(backend.Importer), (*core.Frame)(frame).Surface()
				registration, err := gpu.Register(backend.Texture{Name: h.create(f, p, true), Target: glTexture2D})
				must(t, err)
				defer func() { must(t, registration.Close()) }()

				texels := backend.Texels{Size: image.Pt(width, 20), Format: f.frame, Half: f.sample == glHalf}
				must(t, registration.Read(dst, texels))
				checkPixels(t, frame, p.want)
				texels.Size.Y++
				checkError(t, registration.Read(dst, texels), pixlane.ErrMismatch, fmt.Sprintf("CUDA maps it as %dx20", width))
			})
		}
	}
}
