package cuda

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/pixel"
)

func TestAHistogramOfSeveralLaunches(t *testing.T) {
	d := openOrSkip(t, "")
	d.gpu.multiprocessors = 1
	img := randomImage(rand.New(rand.NewPCG(1, 2)), image.Pt(4097, 1600), pixel.RGBA8, false)
	s, err := d.Alloc(img.Width, img.Height, img.Format)
	check(t, err)
	check(t, d.Upload(s, img))
	if rows := d.histogramRows(s); rows >= s.Height {
		t.Fatalf("one launch takes all %d rows", s.Height)
	}
	got, want := make([]uint32, 4*256), make([]uint32, 4*256)
	for i, v := range img.Pix {
		want[i%4*256+int(v)]++
	}
	check(t, backend.Do(d, &backend.Histogram{Src: s, Bins: backend.Bins{Count: 256}, Counts: got}))
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
