package op

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/internal/loading"
	"github.com/pixlane/pixlane/pixel"
)

// Align lays the picture over a reference, by the best matches of one or two earlier steps of its pipeline.
// Its table is a []Alignment, with one row. If a match is missing or at a limit, there is none, and the picture is black.
type Align struct {
	To        []string `help:"one find step, whose match gives the position, angle and scale; or two, whose positions give them" step:"find" required:""`
	Reference string   `help:"the image that their patterns were cut from; the picture gets its size" file:"" required:""`
}

// An Alignment says how the picture that was read lies, beside the reference.
type Alignment struct {
	// DX and DY are how far the match, or the middle between the two, is from its place in the reference.
	DX, DY float64
	// Angle is in degrees, counter-clockwise as seen on screen.
	Angle, Scale float64

	DXMM float64 `column:"dx_mm" with:"world"`
	DYMM float64 `column:"dy_mm" with:"world"`
}

func init() {
	declare.Both[Align, Alignment]("Aligns the picture with a reference image, using one or two patterns that were found in it.", func(a Align) error {
		if len(a.To) != 1 && (len(a.To) != 2 || a.To[0] == a.To[1]) {
			return invalid("to takes one find step, or two different ones")
		}
		return nil
	})
}

// Plan fails, since the operation must be loaded first.
func (a Align) Plan(pixlane.Picture) (pixlane.Plan, error) { return pixlane.Plan{}, errNotLoaded }

// Load implements [pixlane.Loader].
func (a Align) Load(ctx context.Context, d *pixlane.Device) (pixlane.Operation, func(), error) {
	if err := declare.Complete(&a); err != nil {
		return nil, nil, err
	}
	files, err := loading.From(ctx).Files(ctx, "reference", false, a.Reference)
	if err != nil {
		return nil, nil, err
	}
	reference, err := files.One(ctx)
	if err != nil {
		return nil, nil, err
	}
	var poses []geom.Affine
	for _, name := range a.To {
		pose, err := findIn(ctx, d, reference, name)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", files.Given, err)
		}
		poses = append(poses, pose)
	}
	taught := anchor(poses)
	if len(poses) == 2 && taught.Across.Len() < 1 {
		return nil, nil, invalid("%s: %s and %s find the same place; give each a pattern or a region of its own", files.Given, a.To[0], a.To[1])
	}
	size := reference.Bounds().Size()
	return pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) {
		in.Width, in.Height, in.Bayer = size.X, size.Y, ""
		return pixlane.Plan{Makes: in, Run: func(_ context.Context, w *pixlane.Work) error { return a.run(w, taught) }}, nil
	}), func() {}, nil
}

// findIn runs an earlier step on the reference, after any that it follows, and returns the pose of its best match.
func findIn(ctx context.Context, d *pixlane.Device, reference pixel.Image, name string) (pose geom.Affine, err error) {
	earlier := earlierSteps(ctx)
	var steps []pixlane.Step
	for wanted := name; len(steps) == 0 || wanted != ""; wanted = steps[0].Follow {
		i := slices.IndexFunc(earlier, func(s pixlane.Step) bool { return s.Name == wanted })
		if i < 0 {
			return pose, invalid("to names %q, which is not a step before this one", wanted)
		}
		step := earlier[i]
		if step.From = ""; step.Follow == "" && !step.Region.In(reference.Bounds()) {
			step.Region = image.Rectangle{} // the reference is only a piece of a frame
		}
		steps = slices.Insert(steps, 0, step)
	}
	err = pixlane.Pipeline{Device: d, Steps: steps, Depth: 1}.Run(ctx, pixlane.Images(reference), func(r *pixlane.Result) error {
		matches, _ := r.Tables[name].([]pixlane.Match)
		if len(matches) == 0 {
			return invalid("the step %s finds nothing in it; give the image that its pattern was cut from", name)
		}
		pose = poseOf(matches[0])
		return nil
	})
	return pose, err
}

// poseOf returns a map whose origin is the match's centre.
func poseOf(m pixlane.Match) geom.Affine {
	return geom.Turn(geom.Point{}, geom.Point{X: m.CX, Y: m.CY}, float64(m.Angle), float64(m.Scale))
}

// anchor returns axes that are fixed to one pose, or to the line between two.
func anchor(poses []geom.Affine) geom.Affine {
	if len(poses) == 1 {
		return poses[0]
	}
	way := poses[1].Origin.Sub(poses[0].Origin)
	return geom.Turn(geom.Point{}, poses[0].Origin.Add(way.Mul(0.5)), way.Angle(), way.Len())
}

func (a Align) run(w *pixlane.Work, taught geom.Affine) error {
	t := task(w)
	missing := func() error {
		w.SetTable([]Alignment(nil))
		return blacken(t)
	}
	var poses []geom.Affine
	for _, name := range a.To {
		if _, found := w.Result().Tables[name]; !found {
			if err := t.Wait(); err != nil {
				return err
			}
		}
		matches, _ := w.Result().Tables[name].([]pixlane.Match)
		if len(matches) == 0 || matches[0].AtLimit {
			return missing()
		}
		pose, err := t.Carry(name, poseOf(matches[0]), geom.Point{X: matches[0].CX, Y: matches[0].CY})
		if err != nil {
			return err
		}
		poses = append(poses, pose)
	}
	found := anchor(poses)
	if len(poses) == 2 && found.Across.Len() < 1 {
		return missing() // both steps have found the same thing
	}
	toPicture := taught.Inverse().Then(found)
	moved, movedMM := found.Origin.Sub(taught.Origin), t.MM(found.Origin).Sub(t.MM(taught.Origin))
	w.SetTable([]Alignment{{moved.X, moved.Y, toPicture.Across.Angle(), toPicture.Across.Len(), movedMM.X, movedMM.Y}})
	return resample(t, toPicture)
}

// resample fills a task's picture from the places that a map gives, which are those of the whole picture that is read.
func resample(t *core.Task, toPicture geom.Affine) error {
	from := toPicture.Then(geom.Shift(geom.Pt(t.SrcFrame.Bounds().Min).Mul(-1)))
	slant := backend.Away
	if from.Around(t.Dst.Bounds()).Overlaps(t.Src.Bounds()) {
		slant = backend.SlantOf(from)
	}
	t.Moved, t.Overhangs = from, true
	return t.Run(&backend.Warp{Dst: t.Dst, Src: t.Src, Slants: []backend.Slant{slant}})
}

// blacken is for a picture of something that was not found. Later steps take the black as seen, and so judge it.
func blacken(t *core.Task) error {
	t.Moved = geom.Identity
	return t.Run(&backend.Warp{Dst: t.Dst, Src: t.Src, Slants: []backend.Slant{backend.Away}})
}
