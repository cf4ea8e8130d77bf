package pose

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/cpu"
	"github.com/pixlane/pixlane/internal/match"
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
	template := must(match.NewTemplate(frame.Region(image.Rect(9, 5, 21, 17)), pixel.Image{}, backend.ZNCC, false))
	model, device := must(Learn(must(template.For(pixel.Float32, 1)), Range{}, Range{1, 1})), core.NewDevice(must(cpu.Open("", 1)))
	search := Search{Model: model, Locator: must(device.Backend.NewLocator(&model.Shape)), Threshold: 0.8, MaxOverlap: 0.25, MaxMatches: 100}
	want := backend.Pose{X: 14.5, Y: 10.5, Scale: 1, Score: 1}
	for run := range 2 {
		if got, _, err := search.Run(device, backend.Surface{Image: frame}); err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("run %d gave %+v, %v; want only %+v", run, got, err, want)
		}
	}
}
