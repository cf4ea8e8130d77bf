package op

import (
	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/declare"
)

// Blur smooths each channel with a Gaussian, which reaches 3 × Sigma pixels to each side, rounded up.
// It mixes a Bayer mosaic's colours, so the result is plain grey.
type Blur struct {
	Sigma float64 `help:"the Gaussian's standard deviation, in pixels" min:"0.1" max:"100" default:"1"`
}

func init() { declare.Picture[Blur]("Smooths the picture with a Gaussian.") }

// Plan implements [pixlane.Operation].
func (b Blur) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	if err := declare.Complete(&b); err != nil {
		return pixlane.Plan{}, err
	}
	in.Bayer = ""
	return kernel(in, func(dst, src backend.Surface) backend.Kernel {
		return &backend.Blur{Dst: dst, Src: src, Sigma: b.Sigma}
	})
}
