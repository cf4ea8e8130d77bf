package op

import (
	"context"
	"fmt"
	"image"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/stage"
)

// Balance white-balances a picture, as [pixlane.Balance] does. Its table is a []Gain, which is empty for a grey picture
// that is no mosaic.
type Balance struct {
	Bayer  pixlane.Bayer   `help:"the picture is a Bayer mosaic with this pattern; not needed if the input or an earlier step says so" choices:"RGGB BGGR GRBG GBRG"`
	Gray   image.Rectangle `help:"a part of the picture that shows something grey, from which the gains are taken; the default is all of it"`
	Steady int             `help:"average the gains over about this many frames, so that video does not flicker" min:"1"`
}

// A Gain is what a colour was multiplied by. A mosaic has one for each of its top-left 2×2 pixels, row by row.
type Gain struct {
	// Channel is "r", "g" or "b".
	Channel string `column:"name"`
	Gain    float64
}

func init() {
	declare.Both[Balance, Gain]("White-balances the picture, assuming that the scene, or a region of it, is grey on average.")
}

// Plan implements [pixlane.Operation].
func (b Balance) Plan(in pixlane.Picture) (pixlane.Plan, error) { return b.plan(in, nil) }

// Begin implements [pixlane.Sequential].
func (b Balance) Begin() pixlane.Operation {
	if b.Steady <= 1 {
		return nil
	}
	steady := &stage.Steadying{Frames: b.Steady}
	return pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) { return b.plan(in, steady) })
}

func (b Balance) plan(in pixlane.Picture, steady *stage.Steadying) (pixlane.Plan, error) {
	err := declare.Complete(&b)
	out := in
	out.Bayer = in.Mosaic(b.Bayer)
	colors := strings.ToLower(stage.Colors(in.Format.Layout(), string(out.Bayer)))
	if size := b.Gray.Size(); err == nil && len(colors) == 4 && min(size.X, size.Y) == 1 {
		err = invalid("gray is %dx%d pixels, but it takes 2x2 to hold all the colours of a mosaic", size.X, size.Y)
	}
	return pixlane.Plan{Makes: out, InPlace: true, Run: func(_ context.Context, w *pixlane.Work) error {
		t := task(w)
		bounds := t.SrcFrame.Bounds()
		if !b.Gray.In(bounds) {
			return fault.Mismatch("gray is %s, which does not lie inside the %s that the step reads", spell(b.Gray), spell(bounds))
		}
		how := stage.Balancing{Bayer: string(out.Bayer), Gray: b.Gray.Sub(bounds.Min), Steady: steady}
		return stage.Balance(t.Queue, t.Dst, t.Src, how, func(gains []float64) {
			rows := make([]Gain, len(gains))
			for i, gain := range gains {
				rows[i] = Gain{colors[i : i+1], gain}
			}
			w.SetTable(rows)
		})
	}}, err
}

func spell(r image.Rectangle) string {
	return fmt.Sprintf("%dx%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
}
