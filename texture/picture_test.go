package texture_test

import (
	"encoding/binary"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/texture"
)

// A picture is what a host puts in a texture, and the frame that should come of it.
type picture struct {
	rows [][]byte // from the top
	want pixel.Image
}

var random = rand.New(rand.NewPCG(5, 11))

// noise returns a picture whose texels have that many samples. If half is set, they are half floats.
func noise(size image.Point, format pixel.Format, samples int, half bool) picture {
	p := picture{rows: make([][]byte, size.Y)}
	p.want, _ = pixel.New(size.X, size.Y, format)
	for y := range size.Y {
		for i := range size.X * samples {
			bits := random.Uint32()
			var v float64
			switch row := &p.rows[y]; {
			case half:
				h := uint16(bits)&0x83FF | uint16(1+random.IntN(30))<<10
				*row, v = binary.LittleEndian.AppendUint16(*row, h), halfValue(h)
			case format.Type() == pixel.Float32:
				f := float32(random.NormFloat64() * 100)
				*row, v = binary.LittleEndian.AppendUint32(*row, math.Float32bits(f)), float64(f)
			case format.Type() == pixel.Uint16:
				*row, v = binary.LittleEndian.AppendUint16(*row, uint16(bits)), float64(uint16(bits))
			default:
				*row, v = append(*row, byte(bits)), float64(byte(bits))
			}
			p.want.Set(i/samples, y, format.Layout().Index(i%samples), v)
		}
	}
	return p
}

// halfValue follows the definition in IEEE 754.
func halfValue(h uint16) float64 {
	sign, exponent, fraction := 1-2*float64(h>>15), int(h>>10&31), float64(h&1023)/1024
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -14)
	case exponent < 31:
		return sign * math.Ldexp(1+fraction, exponent-15)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// checkPixels wants the same bits in every channel, or NaN for NaN.
func checkPixels(t *testing.T, frame *pixlane.Frame, want pixel.Image) {
	t.Helper()
	got, err := frame.Image()
	must(t, err)
	if got.String() != want.String() {
		t.Errorf("the frame is %v, want %v", got, want)
		return
	}
	for y := range want.Height {
		for x := range want.Width {
			for c := range want.Format.Layout().Channels() {
				if a, b := got.At(x, y, c), want.At(x, y, c); math.Float64bits(a) != math.Float64bits(b) && (!math.IsNaN(a) || !math.IsNaN(b)) {
					t.Errorf("%v: channel %d at (%d,%d) is %v, want %v", want, c, x, y, a, b)
					return
				}
			}
		}
	}
}

func checkRoute(t *testing.T, tex *texture.Texture, want texture.Route) {
	t.Helper()
	if route, reason := tex.Route(); route != want || (reason == "") != (route == texture.Mapped) {
		t.Errorf("the route is %v (%s), want %v", route, reason, want)
	}
}

func checkError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v, want %q with %q", err, kind, text)
	}
}

func frameOf(t *testing.T, tex *texture.Texture) *pixlane.Frame {
	t.Helper()
	frame, err := tex.Frame()
	must(t, err)
	return frame
}

// lacking skips the test, unless the machine is said to have a GPU.
func lacking(t *testing.T, format string, args ...any) {
	t.Helper()
	if os.Getenv("PIXLANE_REQUIRE_CUDA") == "1" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
