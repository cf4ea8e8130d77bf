package pose

import (
	"errors"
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

func prepared(part pixel.Image) *backend.Pattern {
	return must(must(match.NewTemplate(part, match.Options{Method: backend.ZNCC})).For(pixel.Float32, 1))
}

// searchFor returns a search on the CPU, with the usual options.
func searchFor(part pixel.Image, angles Range) (Search, *core.Queue) {
	model, device := must(Learn(prepared(part), nil, angles, Range{1, 1})), core.NewDevice(must(cpu.Open("", 1)))
	locator := must(device.Backend.NewLocator(&model.Shape))
	return Search{Model: model, Locator: locator, Gain: 1, Threshold: 0.8, MinVisible: 0.9, MaxOverlap: 0.25, MaxMatches: 100}, &core.Queue{Device: device}
}

func isExactlyAt(m Match, x, y float64) bool {
	return m.X == x && m.Y == y && m.Angle == 0 && m.Scale == 1 && m.Score == 1
}

// A search is run again when the device's memory runs out, perhaps after it has taken some matches.
func TestASecondRunStartsAfresh(t *testing.T) {
	frame := must(pixel.New(40, 30, pixel.Gray8))
	must(rand.NewChaCha8([32]byte{}).Read(frame.Pix))
	search, q := searchFor(frame.Region(image.Rect(9, 5, 21, 17)), Range{})
	for run := range 2 {
		if got, _, err := search.Run(q, backend.Surface{Image: frame}); err != nil || len(got) != 1 || !isExactlyAt(got[0], 14.5, 10.5) {
			t.Errorf("run %d gave %+v, %v", run, got, err)
		}
	}
}

func TestAPartIsFoundOnASlopeThatResemblesIt(t *testing.T) {
	const width, height, side = 240, 160, 48
	r := rand.New(rand.NewPCG(1, 2))
	frame := cputest.Fill(cputest.Blank(width, height, pixel.Gray16), func(x, y int) float64 { return float64(100*(x+y) + r.IntN(9)) })
	part := cputest.Fill(frame.Region(image.Rect(100, 60, 100+side, 60+side)), func(x, _ int) float64 { return float64(1000*x + r.IntN(8000)) })
	search, q := searchFor(part, Range{-180, 180})
	search.MaxMatches = 1
	if got, more, err := search.Run(q, backend.Surface{Image: frame}); err != nil || !more || !isExactlyAt(got[0], 123.5, 83.5) {
		t.Errorf("got %+v, %v, %v; want the part, and more on the slope", got, more, err)
	}

	// Poses that all score alike, one at each pixel, must not all climb on the whole pattern.
	var poses []backend.Pose
	for i := range width * height {
		poses = append(poses, backend.Pose{X: float64(i % width), Y: float64(i / width), Scale: 1, Score: 0.9, Promise: 0.95})
	}
	search.queue, search.wanted, search.taken = q, 1000, search.newCrowd(0)
	if kept, most := len(search.weed(poses)), 4*rivals*width*height/(side*side); kept > most || kept < width*height/(side*side) {
		t.Errorf("%d poses are kept, want at most %d", kept, most)
	}
}

func TestSweepMakesRoomForItsSeedsUpToALimit(t *testing.T) {
	grain := func(side int) backend.Surface {
		frame := must(pixel.New(side, side, pixel.Gray8))
		must(rand.NewChaCha8([32]byte{}).Read(frame.Pix))
		return backend.Surface{Image: frame}
	}
	frame := grain(300)
	search, q := searchFor(frame.Image.Region(image.Rect(9, 5, 12, 8)), Range{-180, 180})
	search.Model.seeds.Store(1)
	if got, _, err := search.Run(q, frame); err != nil || !isExactlyAt(got[0], 10, 6) || search.Model.seeds.Load() == 1 {
		t.Errorf("got %v, and room for %d", err, search.Model.seeds.Load())
	}
	if testing.Short() {
		return
	}
	search.Threshold = 0.5
	if _, _, err := search.Run(q, grain(3500)); !errors.Is(err, pixel.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
