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

func TestInsideLooksAtEveryPixelThatCounts(t *testing.T) {
	r, size := rand.New(rand.NewPCG(3, 4)), image.Pt(60, 50)
	for range 2000 {
		pattern := &backend.Pattern{Width: 1 + r.IntN(30), Height: 1 + r.IntN(30)}
		pattern.Mask = make([]uint8, pattern.Width*pattern.Height)
		p, want := anyPose(r), true
		for range 1 + r.IntN(40) {
			x, y := r.IntN(pattern.Width), r.IntN(pattern.Height)
			pattern.Mask[y*pattern.Width+x] = 1
			at := complex(p.X, p.Y) + complex(float64(x)-float64(pattern.Width-1)/2, float64(y)-float64(pattern.Height-1)/2)*turnOf(p)
			want = want && image.Pt(int(math.Floor(real(at)+0.5)), int(math.Floor(imag(at)+0.5))).In(image.Rectangle{Max: size})
		}
		if got := outlineOf(pattern, image.Rect(0, 0, pattern.Width, pattern.Height)).inside(p, size, 0); got != want {
			t.Fatalf("got %v for %+v of %+v", got, p, pattern)
		}
	}
}
