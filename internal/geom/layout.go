package geom

import "image"

// InProportion returns side × to / from, rounded, and at least 1.
func InProportion(side, to, from int) int { return max(1, (2*side*to+from)/(2*from)) }

// Fit returns where a picture lies in another, when it is centred, and as large as it can be in its own shape.
func Fit(size, within image.Point) image.Rectangle {
	shown := image.Pt(min(within.X, InProportion(size.X, within.Y, size.Y)), min(within.Y, InProportion(size.Y, within.X, size.X)))
	return image.Rectangle{Max: shown}.Add(within.Sub(shown).Div(2))
}

// Resized returns the map back to a picture from the rectangle that it has been resized to.
func Resized(size image.Point, to image.Rectangle) Affine {
	return Shift(Pt(to.Min).Mul(-1)).Then(Stretch(float64(size.X)/float64(to.Dx()), float64(size.Y)/float64(to.Dy())))
}

// Oriented returns the map back to a picture that has been turned counter-clockwise by 0, 90, 180 or 270 degrees, and then
// flipped, if flip is "horizontal" or "vertical".
func Oriented(size image.Point, turn int, flip string) Affine {
	ways := [...]Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}
	across, down := turn/90, turn/90+1
	switch flip {
	case "horizontal":
		across += 2
	case "vertical":
		down += 2
	}
	back := Affine{Across: ways[across%4], Down: ways[down%4]}
	diagonal := back.Across.Add(back.Down)
	if diagonal.X < 0 {
		back.Origin.X = float64(size.X - 1)
	}
	if diagonal.Y < 0 {
		back.Origin.Y = float64(size.Y - 1)
	}
	return back
}
