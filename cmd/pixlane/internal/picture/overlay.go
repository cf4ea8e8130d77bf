package picture

import (
	"image"
	"image/color"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/report"
)

var (
	matchColor  = color.RGBA{0x2E, 0xE6, 0x7B, 0xFF}
	regionColor = color.RGBA{0x4D, 0xB2, 0xFF, 0xFF}
	darkColor   = color.RGBA{0x10, 0x14, 0x1A, 0xFF}
)

// Mark draws a box and a score for each match of a pattern of the given size, and the region searched unless it is zero.
// Lines and letters grow with the picture, to be legible when all of it is on a screen.
// Where there is no room for every score, the best are shown.
func (c Canvas) Mark(matches []pixlane.Match, pattern image.Point, region image.Rectangle) error {
	side := max(c.Rect.Dx(), c.Rect.Dy())
	line := max(2, side/600)
	pen, err := newPen(max(13, side/80))
	if err != nil {
		return err
	}
	if !region.Empty() {
		c.outline(c.place(region), line, regionColor)
	}
	boxes := make([]image.Rectangle, len(matches))
	for i, m := range matches {
		if at := image.Pt(m.X, m.Y); m.Angle == 0 && m.Scale == 1 {
			boxes[i] = c.outline(c.place(image.Rectangle{at, at.Add(pattern)}), line, matchColor)
		} else {
			boxes[i] = c.turnedOutline(m, pattern, line)
		}
	}
	const mostLabels = 1000
	var labels []image.Rectangle
	for i, m := range matches[:min(len(matches), mostLabels)] {
		text, pad := report.Score(m.Score, 3), image.Pt(line+1, line+1)
		label, ok := c.roomFor(pen.measure(text).Add(pad.Mul(2)), boxes[i], boxes[:min(len(boxes), mostLabels)], labels)
		if ok {
			labels = append(labels, label)
			fill(c.RGBA, label, matchColor)
			pen.write(c.RGBA, label.Min.Add(pad), text, darkColor)
		}
	}
	return nil
}

// outline draws a line round r, with a dark rim that sets it off from any background, and returns the line's bounds.
// It stays inside the picture, and stands back from a rectangle that is too small to be seen.
func (c Canvas) outline(r image.Rectangle, line int, ink color.Color) image.Rectangle {
	r = r.Inset(-max(line, 4*line-max(r.Dx(), r.Dy())/2)).Intersect(c.Rect)
	c.border(r.Inset(-line/2), line/2, darkColor)
	c.border(r, line, ink)
	return r
}

func (c Canvas) border(outer image.Rectangle, width int, ink color.Color) {
	inner := outer.Inset(width)
	fill(c.RGBA, image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), ink)
	fill(c.RGBA, image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y), ink)
	fill(c.RGBA, image.Rect(outer.Min.X, outer.Min.Y, inner.Min.X, outer.Max.Y), ink)
	fill(c.RGBA, image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y), ink)
}

// roomFor finds a place for a box's label that no other label has. It prefers one that covers no box, and is nearer to
// its own than to any other.
func (c Canvas) roomFor(size image.Point, box image.Rectangle, boxes, labels []image.Rectangle) (image.Rectangle, bool) {
	left := max(0, min(box.Min.X, c.Rect.Max.X-size.X))
	at := func(top int) image.Rectangle { return image.Rect(left, top, left+size.X, top+size.Y) }
	free := func(r image.Rectangle) bool {
		return r.In(c.Rect) && !slices.ContainsFunc(boxes, r.Overlaps) && !slices.ContainsFunc(labels, r.Overlaps)
	}
	if above := at(box.Min.Y - size.Y); free(above) {
		return above, true
	}
	if below := at(box.Max.Y); free(below.Union(at(below.Max.Y))) {
		return below, true
	}
	corner := at(max(0, min(box.Min.Y, c.Rect.Max.Y-size.Y)))
	return corner, !slices.ContainsFunc(labels, corner.Overlaps)
}
