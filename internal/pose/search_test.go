package pose

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/cpu"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A search is run again when the device's memory runs out, perhaps after it has taken some matches.
func TestASecondRunStartsAfresh(t *testing.T) {
	frame := must(pixel.New(40, 30, pixel.Gray8))
	must(rand.NewChaCha8([32]byte{}).Read(frame.Pix))
	template := must(match.NewTemplate(frame.Region(image.Rect(9, 5, 21, 17)), match.Options{Method: backend.ZNCC}))
	model, device := must(Learn(must(template.For(pixel.Float32, 1)), Range{}, Range{1, 1})), core.NewDevice(must(cpu.Open("", 1)))
	search := Search{Model: model, Locator: must(device.Backend.NewLocator(&model.Shape)), Threshold: 0.8, MaxOverlap: 0.25, MaxMatches: 100}
	want := backend.Pose{X: 14.5, Y: 10.5, Scale: 1, Score: 1}
	for run := range 2 {
		if got, _, err := search.Run(device, backend.Surface{Image: frame}); err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("run %d gave %+v, %v; want only %+v", run, got, err, want)
		}
	}
}

// A tollgate counts the poses that climb on the frame itself.
type tollgate struct {
	backend.Locator
	climbs int
}

func (g *tollgate) Sweep(sweep backend.Sweep, legs []backend.Leg) ([]backend.Pose, error) {
	poses, err := g.Locator.Sweep(sweep, legs)
	if len(legs) > 0 && legs[len(legs)-1].Stage == 0 {
		g.climbs += len(poses)
	}
	return poses, err
}

func (g *tollgate) Climb(poses []backend.Pose, leg backend.Leg) error {
	if leg.Stage == 0 && leg.Readings > 1 {
		g.climbs += len(poses)
	}
	return g.Locator.Climb(poses, leg)
}

func TestFewPosesOnASlopeReachTheFrame(t *testing.T) {
	const width, height, side = 240, 160, 32
	r := rand.New(rand.NewPCG(1, 2))
	frame := cputest.Fill(cputest.Blank(width, height, pixel.Gray16), func(x, y int) float64 { return float64(100 * (x + y)) })
	part := cputest.Fill(frame.Region(image.Rect(100, 60, 100+side, 60+side)), func(x, _ int) float64 { return float64(1000*x + r.IntN(8000)) })
	template := must(match.NewTemplate(part, match.Options{Method: backend.ZNCC}))
	model, device := must(Learn(must(template.For(pixel.Float32, 1)), Range{-180, 180}, Range{1, 1})), core.NewDevice(must(cpu.Open("", 1)))
	gate := &tollgate{Locator: must(device.Backend.NewLocator(&model.Shape))}
	search := Search{Model: model, Locator: gate, Threshold: 0.8, MaxOverlap: 0.25, MaxMatches: 1}
	got, more, err := search.Run(device, backend.Surface{Image: frame})
	if want := (backend.Pose{X: 115.5, Y: 75.5, Scale: 1, Score: 1}); err != nil || !more || got[0] != want {
		t.Errorf("got %+v, %v, %v; want %+v, and more on the slope", got, more, err, want)
	}
	if most := 2 * rivals * width * height / (side * side); gate.climbs > most {
		t.Errorf("%d poses climbed on the frame, want at most %d", gate.climbs, most)
	}
}
