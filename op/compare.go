package op

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/loading"
	"github.com/pixlane/pixlane/internal/stage"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// Compare finds where a picture differs from good ones. Its table is a []Blob, with a row for each defect.
//
// The images show either the step's region, or all that the region is a part of: the picture, or the pattern of the
// step that is followed.
type Compare struct {
	Golden        []string `help:"one or more images of good parts, which give each pixel a range" file:"" required:""`
	Tolerance     *float64 `help:"how many levels a sample may lie outside its range; the default is a tenth of the golden images' highest value" min:"0"`
	EdgeTolerance *float64 `help:"how many pixels an edge may be displaced" min:"0" max:"50" default:"1.5"`
	MinArea       int      `help:"the fewest pixels that a defect has" min:"1" default:"4"`
	Mask          string   `help:"an image of the same size that is black where nothing is compared" file:""`
}

func init() {
	declare.Table[Compare, Blob]("Finds where the picture differs from images of good parts.")
}

// Plan fails, since the operation must be loaded first.
func (c Compare) Plan(pixlane.Picture) (pixlane.Plan, error) { return pixlane.Plan{}, errNotLoaded }

// Load implements [pixlane.Loader].
func (c Compare) Load(ctx context.Context, d *pixlane.Device) (pixlane.Operation, func(), error) {
	if err := declare.Complete(&c); err != nil {
		return nil, nil, err
	}
	loaded := &comparison{device: d, minArea: c.MinArea}
	g := &loaded.golden
	read := func(option string, use func(pixel.Image) error, names ...string) error {
		files, err := loading.From(ctx).Files(ctx, option, false, names...)
		if err != nil {
			return err
		}
		return files.Each(ctx, func(m pixel.Image, _ media.Origin) error { return use(m) })
	}
	if err := read("golden", g.Add, c.Golden...); err != nil {
		return nil, nil, err
	}
	if g.Colors() == 0 {
		return nil, nil, invalid("golden names no image")
	}
	if c.Tolerance == nil {
		c.Tolerance = new(float64(g.Brightest()) / 10)
	}
	loaded.tolerance = float32(*c.Tolerance)
	g.Widen(*c.EdgeTolerance, loaded.tolerance)
	if err := read("mask", g.Ignore, c.Mask); err != nil {
		return nil, nil, err
	}
	return loaded, func() { loaded.limits.Close() }, nil
}

// A comparison is a loaded Compare.
type comparison struct {
	device    *pixlane.Device
	golden    stage.Golden
	tolerance float32
	minArea   int
	limits    core.Cache[pixel.Format, limitFrames]
}

// limitFrames are the least and the greatest values that pass.
type limitFrames [2]*pixlane.Frame

func (l limitFrames) Close() error { return errors.Join(l[0].Close(), l[1].Close()) }

func (c *comparison) upload(format pixel.Format) (frames limitFrames, err error) {
	images, err := c.golden.Limits(format)
	for i := 0; i < len(frames) && err == nil; i++ {
		if frames[i], err = c.device.Upload(images[i]); err != nil && i > 0 {
			_ = frames[0].Close() // the first error says more
		}
	}
	return frames, err
}

func (c *comparison) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	format := in.Format
	if c.golden.Colors() == 1 {
		format = pixel.Gray.With(format.Type())
	}
	if format.Type() != c.golden.Sample {
		return pixlane.Plan{}, fault.Mismatch("the picture is %v, but the golden images are %v; save them from the step before this one",
			in.Format, format.Layout().With(c.golden.Sample))
	}
	if low, high := sampleRange(in); c.golden.Passes(low, high) {
		return pixlane.Plan{}, fault.Mismatch("tolerance is %v, which lets all the picture's values pass, from %v to %v, so no defect could be found; lower it",
			c.tolerance, low, high)
	}
	frames, err := c.limits.Get(format, func() (limitFrames, error) { return c.upload(format) })
	finder := &stage.Blobs{MinArea: c.minArea}
	return pixlane.Plan{Follows: true, Run: func(_ context.Context, w *pixlane.Work) error { return c.run(w, frames, finder) }}, err
}

// place returns where the images' first pixel is, in a part's own coordinates.
func (c *comparison) place(t *core.Task, part core.Part) (image.Point, error) {
	size, whole := c.golden.Size, "the picture"
	if t.Following {
		whole = "the pattern"
	}
	switch {
	case size == part.Region.Size():
		return part.Region.Min, nil
	case size == part.All.Size() && part.Region.In(part.All):
		return part.All.Min, nil
	case part.Region != part.All:
		whole = fmt.Sprintf("the region is %dx%d, and %s", part.Region.Dx(), part.Region.Dy(), whole)
	}
	return image.Point{}, fault.Mismatch("the golden images are %dx%d, but %s is %dx%d; they must show all that is compared",
		size.X, size.Y, whole, part.All.Dx(), part.All.Dy())
}

func (c *comparison) run(w *pixlane.Work, frames limitFrames, finder *stage.Blobs) error {
	t := task(w)
	if len(t.Parts) == 0 {
		w.SetTable([]Blob{})
		return nil
	}
	first, err := c.place(t, t.Parts[0])
	var limits [2]backend.Surface
	for i := 0; i < len(limits) && err == nil; i++ {
		limits[i], err = t.Use((*core.Frame)(frames[i]))
	}
	if err != nil {
		return err
	}
	defects, err := stage.Compare(t, limits, first.Sub(image.Pt(1, 1)))
	if err != nil || defects.Mask.Width == 0 {
		w.SetTable([]Blob{})
		return err
	}
	return finder.Find(t.Queue, defects.Mask, defects.Patches, func(count int, next func() *stage.Shape) {
		rows := make([]Blob, count)
		for i := range rows {
			shape := next()
			rows[i].describe(t, i, shape, defects.Origins[shape.Part])
		}
		w.SetTable(rows)
	})
}
