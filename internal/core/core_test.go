package core

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
)

// A strict back end has memory that the host cannot reach, and fails the test if it is misused.
type strict struct {
	backend.Device
	t *testing.T
	// room is how many surfaces fit.
	room int

	mu      sync.Mutex
	live    map[uint64]bool
	allocs  uint64
	closes  int
	uploads func(dst backend.Surface, src pixel.Image)
}

func newStrict(t *testing.T, room int) (*strict, *Device) {
	b := &strict{t: t, room: room, live: map[uint64]bool{}}
	d := NewDevice(b)
	t.Cleanup(func() {
		if err := d.Close(); err != nil || b.closes != 1 {
			t.Errorf("got %v, and the back end was closed %d times", err, b.closes)
		}
	})
	return b, d
}

func (*strict) Info() backend.Info { return backend.Info{Name: "strict"} }

func (b *strict) Alloc(width, height int, format pixel.Format) (backend.Surface, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closes > 0 {
		b.t.Error("Alloc after Close")
	}
	if len(b.live) == b.room {
		return backend.Surface{}, fault.ErrOutOfMemory
	}
	b.allocs++
	b.live[b.allocs<<40] = true
	return backend.Surface{Image: pixel.Image{Width: width, Height: height, Stride: width * format.Size(), Format: format}, Addr: b.allocs << 40}, nil
}

func (b *strict) Free(s backend.Surface) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.live[s.Addr] {
		b.t.Errorf("Free of %#x, which is not allocated", s.Addr)
	}
	delete(b.live, s.Addr)
	return nil
}

func (b *strict) holds(s backend.Surface) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.live[s.Addr]
}

func (b *strict) Upload(dst backend.Surface, src pixel.Image) error {
	b.uploads(dst, src)
	return nil
}

func (b *strict) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closes++; len(b.live) > 0 {
		b.t.Errorf("Close with %d surfaces left", len(b.live))
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLastUserFrees(t *testing.T) {
	b, d := newStrict(t, 9)
	f, err := d.NewFrame(8, 8, pixel.Gray8)
	must(t, err)
	view := f.View(image.Rect(1, 1, 2, 2), "the view")
	must(t, view.Life().Enter())
	must(t, d.Close())
	if err := view.Life().Enter(); !errors.Is(err, ErrClosed) || !b.holds(f.Surface()) || b.closes > 0 {
		t.Errorf("while in use: got %v, %d surfaces and %d closes", err, len(b.live), b.closes)
	}
	scratch, err := d.Scratch(4, 4, pixel.Gray8)
	must(t, err)
	d.Recycle(scratch)
	if view.Life().Leave(); b.closes != 1 {
		t.Errorf("afterwards: got %d closes", b.closes)
	}
}

func TestCloseRacesWithUse(t *testing.T) {
	for range 200 {
		b, d := newStrict(t, 99)
		var all sync.WaitGroup
		for i := range 8 {
			all.Go(func() {
				for range 5 {
					f, err := d.NewFrame(2, 2, pixel.Gray8)
					if err != nil {
						if !errors.Is(err, ErrClosed) {
							t.Error(err)
						}
						return
					}
					all.Go(func() { _ = []func() error{f.Life().Close, d.Close}[i/6]() })
					if f.Life().Enter() == nil {
						if !b.holds(f.Surface()) {
							t.Error("a frame in use was freed")
						}
						f.Life().Leave()
					}
				}
			})
		}
		all.Wait()
	}
}

func TestScratchIsReusedAndBounded(t *testing.T) {
	for _, c := range []struct{ height, most int }{{1, idleSurfaces + 1}, {100_000, 3}} {
		b, d := newStrict(t, 999)
		for i := range 200 {
			s, err := d.Scratch(1000+i/2, c.height, pixel.Gray8)
			must(t, err)
			if s.White != 0 || len(b.live) > c.most {
				t.Fatalf("got the white level %v and %d surfaces, want none and at most %d", s.White, len(b.live), c.most)
			}
			s.White = 7
			d.Recycle(s)
		}
		if b.allocs != 100 {
			t.Errorf("100 sizes took %d allocations", b.allocs)
		}
	}
}

func TestScratchGivesWayToFrames(t *testing.T) {
	_, d := newStrict(t, 1)
	s, err := d.Scratch(5, 5, pixel.Gray8)
	must(t, err)
	if _, err := d.NewFrame(6, 6, pixel.Gray8); !errors.Is(err, fault.ErrOutOfMemory) {
		t.Errorf("with the scratch in use: got %v", err)
	}
	d.Recycle(s)
	_, err = d.NewFrame(6, 6, pixel.Gray8)
	must(t, err)
}

// A texture is one whose reading takes a surface's worth of memory.
type texture struct {
	TextureSource
	*strict
}

func (texture) Texture() (backend.Texture, error) { return backend.Texture{}, nil }
func (texture) Reachable() bool                   { return false }

func (t texture) Read(dst backend.Surface, _ backend.Texels) error {
	s, err := t.Alloc(dst.Width, dst.Height, dst.Format)
	if err != nil {
		return err
	}
	return t.Free(s)
}

func (*strict) SameGPU(backend.Texture) error { return nil }

func (b *strict) Register(backend.Texture) (backend.Registration, error) {
	return texture{strict: b}, nil
}

func TestScratchGivesWayToTextures(t *testing.T) {
	_, d := newStrict(t, 2)
	f, err := d.NewFrame(6, 6, pixel.Gray8)
	must(t, err)
	s, err := d.Scratch(5, 5, pixel.Gray8)
	must(t, err)
	d.Recycle(s)
	must(t, new(TextureReader).Read(f, texture{}, backend.Texels{Size: image.Pt(6, 6), Format: pixel.Gray8}))
}

func TestSignedSamplesAreUploadedInBands(t *testing.T) {
	const width, height = 1001, 600
	b, d := newStrict(t, 1)
	f, err := d.NewFrame(width, height, pixel.Gray32F)
	must(t, err)
	got, want, src := make([]float32, width*height), make([]float32, width*height), make([]int16, width*height)
	for i := range src {
		src[i] = int16(i)
		want[i] = float32(src[i])
	}
	b.uploads = func(dst backend.Surface, band pixel.Image) {
		if band.String() != dst.String() || band.Height == height {
			t.Errorf("got an upload of %v to %v", band, dst)
		}
		copy(got[(dst.Addr-f.Surface().Addr)/4:], pixel.Samples[float32](band.Pix))
	}
	must(t, d.Upload(f.Surface(), pixel.Wrap(src, width, height, pixel.Gray)))
	if !slices.Equal(got, want) {
		t.Error("the samples changed")
	}
}

func TestOverlap(t *testing.T) {
	r, memory := rand.New(rand.NewPCG(1, 2)), make([]byte, 64)
	// draw also returns the place in memory of each pixel.
	draw := func() (pixel.Image, []int) {
		start, width, height := r.IntN(12), 1+r.IntN(3), 1+r.IntN(4)
		m := pixel.Image{Pix: memory[start:], Width: width, Height: height, Stride: (width + r.IntN(5)) * (1 - 2*r.IntN(2)), Format: pixel.Gray8}
		var places []int
		for i := range width * height {
			places = append(places, start+i/width*m.Stride+max(0, -m.Stride*(height-1))+i%width)
		}
		return m, places
	}
	for range 200000 {
		a, inA := draw()
		b, inB := draw()
		if a.Bounds() != b.Bounds() {
			continue
		}
		want := !slices.Equal(inA, inB) && slices.ContainsFunc(inA, func(place int) bool { return slices.Contains(inB, place) })
		if got := Overlap(a, b); got != want {
			t.Fatalf("pixels at %v and %v: got %v, want %v", inA, inB, got, want)
		}
	}
}
