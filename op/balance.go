package op

import (
	"context"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/stage"
)

// Balance white-balances a picture, as [pixlane.Balance] does. Its table is a []Gain, which is empty for a grey picture
// that is no mosaic.
type Balance struct {
	Bayer pixlane.Bayer `help:"the picture is a colour mosaic in this order; not needed after a correct or a balance that knows it" choices:"RGGB BGGR GRBG GBRG"`
}

// A Gain is what a colour was multiplied by. A mosaic has one for each of its top-left 2×2 pixels, row by row.
type Gain struct {
	// Channel is "r", "g" or "b".
	Channel string `column:"name"`
	Gain    float64
}

func init() {
	declare.Both[Balance, Gain]("White-balances the picture, taking the scene to be grey on average.")
}

// Plan implements [pixlane.Operation].
func (b Balance) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	err := declare.Complete(&b)
	out := in
	out.Bayer = in.Mosaic(b.Bayer)
	colors := strings.ToLower(stage.Colors(in.Format.Layout(), string(out.Bayer)))
	return pixlane.Plan{Makes: out, InPlace: true, Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		return stage.Balance(t.Queue, t.Dst, t.Src, string(out.Bayer), func(gains []float64) {
			rows := make([]Gain, len(gains))
			for i, gain := range gains {
				rows[i] = Gain{colors[i : i+1], gain}
			}
			w.SetTable(rows)
		})
	}}, err
}
