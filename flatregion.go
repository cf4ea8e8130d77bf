package pixlane

import "image"

// Size returns the width and height of the frames that fit. It is zero if all do.
func (ff *FlatField) Size() image.Point { return image.Pt(ff.model.Shape.Width, ff.model.Shape.Height) }

// Varies reports which arguments of [FlatField.For] have an effect.
func (ff *FlatField) Varies() (exposure, along bool) {
	return ff.model.Sources.Scales(), ff.model.Sources.FlatAfter.Frames > 0
}

// Region returns a copy of the part inside r, for frames that are that region of the sensor. They get the same
// values as in a whole frame, except that [Calibration.Repair] finds only the neighbours inside r.
func (ff *FlatField) Region(r image.Rectangle) (*FlatField, error) {
	if err := ff.life.Enter(); err != nil {
		return nil, err
	}
	defer ff.life.Leave()
	switch size := ff.Size(); {
	case size == image.Point{}:
		return nil, invalid("the calibration has no flat, dark or bad pixels, so it fits a region as it is")
	case r.Empty() || !r.In(image.Rectangle{Max: size}):
		return nil, mismatch("the region of %dx%d at %v does not lie inside the calibration, which is %v", r.Dx(), r.Dy(), r.Min, ff.model.Shape)
	}
	return newFlatField(ff.device, ff.model.Region(r, string(Bayer(ff.model.Bayer).At(r.Min))), ff.variation)
}
