package main

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

// A pixelSizes works out from the steps' plans where the last picture's pixels are and how large, for a file's metadata.
type pixelSizes struct {
	steps  []pixlane.Step
	format pixel.Format

	page image.Point // the size for which last was worked out
	last scaledPicture
}

// A scaledPicture has pixels so many times as wide and as high as the input's, or 0 times if that is not known.
type scaledPicture struct {
	pixlane.Picture
	across, down float64
	moved        bool // its pixels are not where the input's are
	// A pixel's width over its height is stretch times that of the input's pixel, once that is turned too.
	stretch float64
	turned  bool
	// place takes its pixels to the input's. It is zero if that differs from frame to frame, or is no such map.
	place geom.Affine
}

// A warp stands for a step that moves pixels in a way that its plan does not show.
type warp struct{ pixlane.Operation }

// warping marks the warps among steps that have been loaded, by the job's own.
func warping(loaded, given []pixlane.Step) []pixlane.Step {
	loaded = slices.Clone(loaded)
	for i, step := range given {
		if slices.Contains([]string{"align", "register", "undistort"}, declare.Of(step.Op).Name) {
			loaded[i].Op = warp{loaded[i].Op}
		}
	}
	return loaded
}

// apply returns what is true of the last picture, given the metadata of the input's page, which may be nil, and the job's steps.
func (s *pixelSizes) apply(meta *imageio.Metadata, given []pixlane.Step) *imageio.Metadata {
	if meta == nil {
		return nil
	}
	if page := meta.Size(); page != s.page {
		first := pixlane.Picture{Width: page.X, Height: page.Y, Format: s.format}
		if s.format.Layout() == pixel.Gray {
			first.Bayer = pixlane.RGGB // demosaic has no plan without a pattern, and which one moves no pixel
		}
		s.page, s.last = page, lastPicture(first, warping(s.steps, given))
	}
	if size, to := image.Pt(s.last.Width, s.last.Height), s.last.place; to != geom.Identity || size != s.page {
		meta = meta.Moved(size, [2][3]float64{{to.Across.X, to.Down.X, to.Origin.X}, {to.Across.Y, to.Down.Y, to.Origin.Y}})
	}
	if !s.last.moved {
		return meta
	}
	return meta.Scaled(s.last.across, s.last.down)
}

// lastPicture foretells from the steps' plans what they make of an input. A plan that fails is for the run to report.
func lastPicture(input pixlane.Picture, steps []pixlane.Step) scaledPicture {
	last := scaledPicture{input, 1, 1, false, 1, false, geom.Identity}
	named := map[string]scaledPicture{"input": last}
	for _, step := range steps { // a job names them all
		if made, ok := cmp.Or(named[step.From], last).after(step); ok {
			last, named[step.Name] = made, made
		}
	}
	return last
}

// pixelAspect returns the shape of the last picture's pixels, if the input is a video whose own are not square.
func pixelAspect(in media.Info, steps []pixlane.Step) image.Point {
	shape := in.PixelAspect
	if shape == (image.Point{}) {
		return shape
	}
	last := lastPicture(pixlane.Picture{Width: in.Largest.Width, Height: in.Largest.Height, Format: in.Largest.Format}, steps)
	if last.turned {
		shape.X, shape.Y = shape.Y, shape.X
	}
	const most = 1<<16 - 1
	aspect := last.stretch * float64(shape.X) / float64(shape.Y)
	for down := 1.0; down <= most && aspect*down <= most; down++ {
		across := max(1, math.Round(aspect*down))
		if shape = image.Pt(int(across), int(down)); math.Abs(across/down/aspect-1) < 1e-9 {
			break
		}
	}
	return shape
}

// after returns the picture that a step makes of this one, if it makes one.
func (p scaledPicture) after(step pixlane.Step) (scaledPicture, bool) {
	if !step.Region.Empty() {
		p.Width, p.Height, p.moved = step.Region.Dx(), step.Region.Dy(), true
		p.place = geom.Shift(geom.Pt(step.Region.Min)).Then(p.place)
	}
	plan, err := step.Op.Plan(p.Picture)
	if err != nil {
		return scaledPicture{Picture: p.Picture, moved: true, stretch: 1}, true
	}
	makes, across, down, moved := plan.Makes, 1.0, 1.0, true
	switch o := step.Op.(type) {
	case op.Crop:
	case op.Bin:
		across, down = float64(o.Factor), float64(o.Factor)
	case op.Resize:
		across, down = float64(p.Width)/float64(makes.Width), float64(p.Height)/float64(makes.Height)
		if o.Fit {
			across, down = max(across, down), max(across, down)
		}
		p.stretch *= across / down
	case op.Orient:
		if o.Turn%180 != 0 { // a pixel need not be square
			across, down, p.stretch, p.turned = 0, 0, 1/p.stretch, !p.turned
		}
	default:
		if moved = makes.Width != p.Width || makes.Height != p.Height; moved {
			across, down = 0, 0
		}
	}
	place := movement(step, image.Pt(p.Width, p.Height), image.Pt(makes.Width, makes.Height)).Then(p.place)
	return scaledPicture{makes, p.across * across, p.down * down, p.moved || moved, p.stretch, p.turned, place}, makes != pixlane.Picture{}
}

// movement returns the map from the pixels that a step makes to those that it reads, or zero.
func movement(step pixlane.Step, read, made image.Point) geom.Affine {
	switch o := step.Op.(type) {
	case warp:
	case op.Crop:
		if step.Follow == "" {
			return geom.Shift(geom.Pt(o.Region.Min))
		}
	case op.Bin:
		return geom.Stretch(float64(o.Factor), float64(o.Factor))
	case op.Resize:
		if o.Fit {
			return geom.Resized(read, geom.Fit(read, made))
		}
		return geom.Resized(read, image.Rectangle{Max: made})
	case op.Orient:
		return geom.Oriented(read, o.Turn, o.Flip)
	default:
		if made == read {
			return geom.Identity
		}
	}
	return geom.Affine{}
}
