package pixlane

import (
	"context"
	"errors"
	"image"
	"math"
	"reflect"
	"slices"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/internal/table"
)

// partByPart returns the plan that runs an operation on an upright picture of each part, and joins their tables.
func partByPart(op Operation) Plan {
	var planned Picture
	var plan Plan
	return Plan{Follows: true, Run: func(ctx context.Context, w *Work) error {
		t := w.task()
		boxes := make([]image.Rectangle, len(t.Parts))
		for i, part := range t.Parts {
			boxes[i] = t.Seen(part).Largest()
		}
		frames, err := stage.Upright(t, boxes)
		if err != nil {
			return err
		}
		var all reflect.Value
		for i, f := range frames {
			if f == nil {
				continue
			}
			if described := describe((*Frame)(f), f.Surface()); described != planned {
				if plan, err = planFor(op, described); err != nil {
					return err
				}
				planned = described
			}
			var one Work
			*one.task() = core.Task{
				Queue: t.Queue, Scene: t.Scene, Result: t.Result, Name: t.Name, Trail: &geom.Trail{Step: t.Parts[i].Pose, From: t.Trail},
				Parts: []core.Part{core.Whole(f.Bounds())},
			}
			var rows any
			one.task().Keep = func(set any) { rows = cloneRows(set) } // the operation may use its slice again
			if err := one.run(ctx, plan, nil, (*Frame)(f), f.Surface()); err != nil {
				return err
			}
			t.Then(func() (err error) {
				all, err = joined(all, rows, i, t.Parts[i].Pose)
				return err
			})
		}
		t.Then(func() error {
			if w.SetTable(nil); all.IsValid() {
				w.SetTable(all.Interface())
			}
			return nil
		})
		return nil
	}}
}

// joined numbers the rows of one part, takes their places to the whole picture, and adds them to the others.
func joined(all reflect.Value, rows any, part int, pose geom.Affine) (reflect.Value, error) {
	t, err := table.Of(rows)
	if rows == nil || err != nil {
		return all, err
	}
	v := reflect.ValueOf(rows)
	if !all.IsValid() {
		all = reflect.Zero(v.Type())
	}
	switch {
	case v.Type() != all.Type():
		return all, invalid("the table is a %T for one part, and a %v for another", rows, all.Type())
	case !slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Name == "part" && c.Kind == table.Int }):
		return all, invalid("the step follows matches, so its rows, of type %v, need the field Part int", v.Type().Elem())
	}
	if matches, ok := rows.([]Match); ok {
		for i := range matches {
			matches[i].move(part, pose)
		}
		return reflect.AppendSlice(all, v), nil
	}
	for row := range t.Len {
		t.Change(row, func(cells []float64) { cells[0] = float64(part) }, "part")
		t.Change(row, func(cells []float64) { cells[0] = pose.Way(geom.Heading(cells[0])).Angle() }, "angle")
		for _, names := range [][]string{{"x", "y"}, {"cx", "cy"}} {
			t.Change(row, func(cells []float64) {
				p := pose.Of(geom.Point{X: cells[0], Y: cells[1]})
				cells[0], cells[1] = p.X, p.Y
			}, names...)
		}
	}
	return reflect.AppendSlice(all, v), nil
}

// move takes a match from the upright picture of a part to the whole picture.
func (m *Match) move(part int, pose geom.Affine) {
	pixels, _ := m.pattern()
	center, scale := pose.Of(geom.Point{X: m.CX, Y: m.CY}), float32(math.Sqrt(math.Abs(pose.Area())))
	m.X, m.Y = int(math.Round(center.X-float64(pixels.Dx()-1)/2)), int(math.Round(center.Y-float64(pixels.Dy()-1)/2))
	m.Part, m.CX, m.CY, m.Angle = part, center.X, center.Y, float32(pose.Way(geom.Heading(float64(m.Angle))).Angle())
	m.Scale, m.Width, m.Height = m.Scale*scale, m.Width*scale, m.Height*scale
}

// findInParts searches an upright picture of all that is seen of each part. The corners of that may be black, and
// matches that reach too far into those are dropped.
func (p *Pattern) findInParts(t *core.Task, selection match.Selection, deliver func([]Match, bool)) error {
	boxes, cut := make([]image.Rectangle, len(t.Parts)), make([]bool, len(t.Parts))
	for i, part := range t.Parts {
		seen := t.Seen(part)
		boxes[i], cut[i] = seen.Bounds(), seen.Area() < part.Region.Dx()*part.Region.Dy()
	}
	frames, err := stage.Upright(t, boxes)
	if err != nil {
		return err
	}
	if p.poses == nil {
		selection.MinVisible = 1
	}
	more := false
	return stage.EachPart(t, func(matches []Match) { deliver(matches, more) }, func(i int, keep func([]Match)) error {
		if frames[i] == nil {
			return nil
		}
		generous := selection
		if cut[i] {
			generous.MaxMatches = max(selection.MaxMatches, selection.MaxMatches+100) // so that those dropped take no one's place
		}
		err := p.find(t.Queue, nil, (*Frame)(frames[i]), frames[i].Surface(), generous, func(found []Match, others bool) {
			for j := range found {
				m := &found[j]
				if pixels, pose := m.pattern(); cut[i] {
					seen := t.Seen(core.Part{Pose: pose.Then(t.Parts[i].Pose), Region: pixels})
					m.Visible = min(m.Visible, float32(seen.Area())/float32(pixels.Dx()*pixels.Dy()))
				}
				m.move(i, t.Parts[i].Pose)
			}
			found = slices.DeleteFunc(found, func(m Match) bool { return cut[i] && m.Visible < selection.MinVisible })
			more = more || others || len(found) > selection.MaxMatches
			keep(found[:min(len(found), selection.MaxMatches)])
		})
		if cut[i] && errors.Is(err, ErrMismatch) {
			return nil // too little is left for the pattern to fit
		}
		return err
	})
}
