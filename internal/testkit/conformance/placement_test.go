package conformance

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// A storage is a way to lay an image out in host memory.
type storage struct {
	name     string
	padding  int  // bytes after each row
	align    int  // what the stride is rounded up to
	shift    int  // bytes by which the start misses a 64-byte boundary
	bottomUp bool // the stride is negative
	padLast  bool // the row stored last has its padding too
	pinned   bool
	// allocate, if set, supplies the memory, and the place in it where the image starts.
	allocate func(size int) (memory []byte, start int)
}

var storages = []storage{
	{name: "tight"},
	{name: "aligned", padding: 1, align: 64, padLast: true},
	{name: "padded", padding: 12},
	{name: "odd-stride", padding: 1},
	{name: "shifted", shift: 4},
	{name: "misaligned", padding: 3, shift: 1},
	{name: "bottom-up", bottomUp: true},
	{name: "bottom-up-aligned", align: 16, bottomUp: true, padLast: true},
	{name: "bottom-up-misaligned", padding: 5, shift: 7, bottomUp: true},
}

func anyStorage(r *rand.Rand) storage { return pick(r, storages...).pinnedIf(r.IntN(2) == 0) }

func (s storage) pinnedIf(pinned bool) storage {
	s.pinned = pinned
	return s
}

func (s storage) String() string {
	if s.pinned {
		return s.name + "-pinned"
	}
	return s.name
}

// A held image lies in host memory, with guard bytes around it and in its padding.
type held struct {
	pixel.Image
	memory, before []byte
	start          int
}

func (s storage) hold(p picture) *held {
	const guard = 192
	rowSize, align := p.size.X*p.samples()*p.format.sampleSize(), max(s.align, 1)
	stride := (rowSize + s.padding + align - 1) / align * align
	size := stride*(p.size.Y-1) + rowSize
	if s.padLast {
		size = stride * p.size.Y
	}
	h := new(held)
	if s.allocate != nil {
		h.memory, h.start = s.allocate(size)
	} else {
		h.memory = make([]byte, size+2*guard)
		h.start = 64 + int(-uintptr(unsafe.Pointer(&h.memory[0]))%64) + s.shift
	}
	// As samples these are saturated, huge or NaN, so they spoil any result that reads them.
	repeat(h.memory, 0xFF, 0xFF, 0xFE)
	if s.bottomUp {
		stride = -stride
	}
	h.Image = pixel.Image{
		Pix: h.memory[h.start:][:size:size], Width: p.size.X, Height: p.size.Y, Stride: stride, Format: p.format.public(), White: p.white,
	}
	for y := range p.size.Y {
		p.encodeRow(y, h.Pix[rowStart(h.Image, y):])
	}
	return h
}

// holdFor also pins the image if the storage says so, and remembers its memory for the checks below.
func (s storage) holdFor(t *testing.T, d *pixlane.Device, p picture) *held {
	t.Helper()
	h := s.hold(p)
	h.before = slices.Clone(h.memory)
	if s.pinned {
		pin, err := d.Pin(h.Pix)
		must(t, err)
		closeLater(t, pin)
	}
	return h
}

// read returns the pixels, having checked that nothing else was written.
func (h *held) read(t *testing.T) picture {
	t.Helper()
	rowSize := h.Width * h.Format.Size()
	for y := range h.Height {
		start := h.start + rowStart(h.Image, y)
		copy(h.before[start:][:rowSize], h.memory[start:])
	}
	h.unchanged(t)
	return pictureOf(h.Image)
}

func (h *held) unchanged(t *testing.T) {
	t.Helper()
	if bytes.Equal(h.memory, h.before) {
		return
	}
	for i, b := range h.memory {
		if b != h.before[i] {
			t.Errorf("byte %d of a host image (%v, stride %d, %d bytes) must not be written: got %#x, want %#x",
				i-h.start, h.Image, h.Stride, len(h.Pix), b, h.before[i])
			return
		}
	}
}

// A placement is a way for a frame to come about.
type placement struct {
	// A region has margins of other pixels before and after it.
	before, after image.Point
	// A streamed frame is the one that a pipeline makes of a host image. On the CPU that is the image itself, whatever
	// its stride, so it may only be read.
	streamed *storage
}

// anyPlacement returns a whole frame or a region.
func anyPlacement(r *rand.Rand) placement {
	if r.IntN(3) == 0 {
		return placement{}
	}
	return placement{before: image.Pt(pick(r, 0, 1, 2, 3, 5, 7, 16), r.IntN(4)), after: image.Pt(pick(r, 0, 1, 6, 19), 1+r.IntN(2))}
}

// anySource returns a placement for a frame that is only read.
func anySource(r *rand.Rand) placement {
	if r.IntN(4) == 0 {
		return placement{streamed: new(anyStorage(r))}
	}
	return anyPlacement(r)
}

func (pl placement) String() string {
	switch {
	case pl.streamed != nil:
		return "streamed-" + pl.streamed.String()
	case pl == placement{}:
		return "whole"
	}
	return fmt.Sprintf("region@%d.%d", pl.before.X, pl.before.Y)
}

// A placed frame is on a device, with what it takes to check its surroundings.
type placed struct {
	*pixlane.Frame
	whole    *pixlane.Frame
	uploaded picture
	host     *held
}

func (pl placement) place(t *testing.T, d *pixlane.Device, p picture) *placed {
	t.Helper()
	if pl.streamed != nil {
		return stream(t, d, pl.streamed.holdFor(t, d, p))
	}
	if max(p.size.X, p.size.Y) == pixel.MaxSide {
		pl = placement{} // there is no room for margins
	}
	all := p
	if pl != (placement{}) {
		all = clutter(p.size.Add(pl.before).Add(pl.after), p.format)
		all.white = p.white
		all.paste(pl.before, p)
	}
	whole, err := d.Upload(all.image())
	must(t, err)
	closeLater(t, whole)
	f := &placed{Frame: whole, whole: whole, uploaded: all.onDevice()}
	if pl != (placement{}) {
		f.Frame, err = whole.Region(image.Rectangle{pl.before, pl.before.Add(p.size)})
		must(t, err)
	}
	return f
}

// clutter is what surrounds regions and fills destinations: values that spoil a result if they get into it.
func clutter(size image.Point, f format) picture {
	values := [5]float32{nan, 1e30, -inf, -7e4, 77}
	if top := float32(f.max()); f.sample != "32f" {
		values = [5]float32{top, top - 1, 0, top - 3, 77}
	}
	p := blank(size, f)
	repeat(p.values, values[:]...)
	return p
}

// stream keeps a pipeline in its callback until the test ends.
func stream(t *testing.T, d *pixlane.Device, h *held) *placed {
	t.Helper()
	frames, ended := make(chan *pixlane.Frame), make(chan error, 1)
	go func() {
		ended <- pixlane.Pipeline{Device: d, Depth: 1}.Run(context.Background(), pixlane.Images(h.Image), func(r *pixlane.Result) error {
			frames <- r.Frame
			<-frames
			return nil
		})
	}()
	select {
	case err := <-ended:
		t.Fatalf("the pipeline ended without a frame: %v", err)
		return nil
	case f := <-frames:
		t.Cleanup(func() {
			close(frames)
			must(t, <-ended)
		})
		return &placed{Frame: f, host: h}
	}
}

// read returns the pixels, having checked that those around them are as they were.
func (f *placed) read(t *testing.T) picture {
	t.Helper()
	all := download(t, f.whole)
	if f.Frame == f.whole {
		return all
	}
	part, want := all.cut(f.Bounds().Min, f.Bounds().Size()), f.uploaded.clone()
	want.white = all.white
	want.paste(f.Bounds().Min, part)
	report(t, fmt.Sprintf("written outside the region %v", f.Bounds()), all.difference(want, sameBits))
	return part
}

func (f *placed) unchanged(t *testing.T) {
	t.Helper()
	if f.host != nil {
		f.host.unchanged(t)
		return
	}
	report(t, "the source was written", download(t, f.whole).difference(f.uploaded, sameBits))
}

func download(t *testing.T, f *pixlane.Frame) picture {
	t.Helper()
	m, err := f.Image()
	must(t, err)
	return pictureOf(m)
}

// A route is where the source and the destination of a stage lie.
type route struct {
	src, dst placement
	inPlace  bool
}

func anyRoute(r *rand.Rand, inPlace bool) route {
	if inPlace {
		return route{src: anyPlacement(r), inPlace: true}
	}
	return route{src: anySource(r), dst: anyPlacement(r)}
}

func (rt route) String() string {
	if rt.inPlace {
		return rt.src.String() + "-in-place"
	}
	return rt.src.String() + "-to-" + rt.dst.String()
}

// apply runs a stage on p, and returns what it left in a destination of the given format.
func (rt route) apply(t *testing.T, d *pixlane.Device, p picture, to format, stage func(dst, src *pixlane.Frame) error) picture {
	t.Helper()
	src := rt.src.place(t, d, p)
	dst := src
	if !rt.inPlace {
		stale := clutter(p.size, to)
		stale.white = 99
		dst = rt.dst.place(t, d, stale)
		defer src.unchanged(t)
	}
	must(t, stage(dst.Frame, src.Frame))
	return dst.read(t)
}
