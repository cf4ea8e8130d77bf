package pose

import (
	"image"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
)

func anyPose(r *rand.Rand) backend.Pose {
	return backend.Pose{X: 60 * r.Float64(), Y: 60 * r.Float64(), Angle: 720*r.Float32() - 360, Scale: 0.5 + r.Float32()}
}

// turnOf is what multiplies a point of the pattern, as x + iy with y down, to lay it on the frame.
func turnOf(p backend.Pose) complex128 {
	return cmplx.Rect(float64(p.Scale), -float64(p.Angle)*math.Pi/180)
}

func TestOverlapIsTheShareOfPointsInBoth(t *testing.T) {
	r, o := rand.New(rand.NewPCG(1, 2)), outline{width: 50, height: 20, center: point{9, -14}}
	center := complex(o.center.x, o.center.y)
	for range 200 {
		p, taken := anyPose(r), anyPose(r)
		const n = 150
		var both float64
		for i := range n * n {
			inTaken := complex(((float64(i%n)+0.5)/n-0.5)*o.width, ((float64(i/n)+0.5)/n-0.5)*o.height)
			inP := (complex(taken.X-p.X, taken.Y-p.Y)+(center+inTaken)*turnOf(taken))/turnOf(p) - center
			if math.Abs(real(inP)) < o.width/2 && math.Abs(imag(inP)) < o.height/2 {
				both++
			}
		}
		if got := o.overlap(p, taken); math.Abs(got-both/(n*n)) > 0.005 {
			t.Fatalf("%+v covers %v of %+v, want %v", p, got, taken, both/(n*n))
		}
	}
}

func TestExtentTakesInEveryPixelThatCounts(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		pattern := &backend.Pattern{Width: 1 + r.IntN(30), Height: 1 + r.IntN(30)}
		pattern.Mask = make([]uint8, pattern.Width*pattern.Height)
		p, least, most := anyPose(r), point{1e9, 1e9}, point{-1e9, -1e9}
		for range 1 + r.IntN(40) {
			x, y := r.IntN(pattern.Width), r.IntN(pattern.Height)
			pattern.Mask[y*pattern.Width+x] = 1
			at := complex(p.X, p.Y) + complex(float64(x)-float64(pattern.Width-1)/2, float64(y)-float64(pattern.Height-1)/2)*turnOf(p)
			least, most = point{min(least.x, real(at)), min(least.y, imag(at))}, point{max(most.x, real(at)), max(most.y, imag(at))}
		}
		o := outlineOf(pattern, image.Rect(0, 0, pattern.Width, pattern.Height), nil)
		if a, b := o.extent(p); math.Hypot(a.x-least.x, a.y-least.y)+math.Hypot(b.x-most.x, b.y-most.y) > 1e-9 {
			t.Fatalf("got %v to %v for %+v of %+v", a, b, p, pattern)
		}
	}
}

func TestOverlapOfParts(t *testing.T) {
	const width, height = 50, 30
	inRing := func(at complex128) bool {
		return math.Abs(real(at)) < width/2 && math.Abs(imag(at)) < height/2 && cmplx.Abs(at-4) > 11
	}
	pattern := &backend.Pattern{Width: width, Height: height, Mask: make([]uint8, width*height)}
	var points []complex128
	for i := range pattern.Mask {
		if at := complex(float64(i%width)-(width-1)/2.0, float64(i/width)-(height-1)/2.0); inRing(at) {
			pattern.Mask[i], points = 1, append(points, at)
		}
	}
	r, o := rand.New(rand.NewPCG(5, 6)), outlineOf(pattern, counted(pattern), pattern.Mask)
	for range 200 {
		p, taken, want := anyPose(r), anyPose(r), 0.0
		for _, at := range points {
			if inRing((complex(taken.X-p.X, taken.Y-p.Y) + at*turnOf(taken)) / turnOf(p)) {
				want += 1 / float64(len(points))
			}
		}
		if got := o.overlap(p, taken); math.Abs(got-want) > 0.04 {
			t.Fatalf("%+v covers %v of %+v, want %v", p, got, taken, want)
		}
	}
}
