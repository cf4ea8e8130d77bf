package tiff

import "slices"

// KeepSeries lets the description hold several OME series. Call it before the first frame.
func (w *Writer) KeepSeries() { w.ome.keepSeries = true }

// description says as much about the stack as is still true.
func (w *Writer) description() string {
	if text := w.ome.describe(w.frames); text != "" || !w.alike() {
		return text
	}
	lines := w.calibration
	if part, ok := w.imageJPart(); ok {
		return w.withoutStale(w.first.axes.describe(part)) + lines
	}
	if w.sameUnits {
		lines = w.withoutStale(w.first.axes.units) + lines
	}
	if lines == "" {
		return ""
	}
	return describeImageJ(w.frames, lines)
}

// alike reports whether all the frames have one size and format.
func (w *Writer) alike() bool {
	first := w.runs[0]
	return !slices.ContainsFunc(w.runs, func(r run) bool {
		return r.width != first.width || r.height != first.height || r.format != first.format
	})
}

// imageJPart returns the part of an ImageJ stack that the frames fill, if they do.
func (w *Writer) imageJPart() (box, bool) {
	if !w.sameUnits || !w.inOrder || !w.alike() {
		return box{}, false
	}
	return w.first.axes.grid.slice(w.first.index, w.frames)
}

// labels returns the blocks that go with an ImageJ description.
func (w *Writer) labels() [][]byte {
	if part, ok := w.imageJPart(); ok {
		return w.first.axes.labelBlocks(part)
	}
	return nil
}

// Losses says what the file cannot keep of the frames' metadata.
func (w *Writer) Losses() (notes []string) {
	if note := w.lostAxes(); note != "" {
		notes = append(notes, note)
	}
	// Every program writes some resolution, and only ImageJ's and OME's are likely to have been measured.
	if w.unsized && w.first.axes != nil {
		notes = append(notes, "the input's pixel size may not hold for frames that have been turned or given another size, so it is not carried over")
	}
	return notes
}

func (w *Writer) lostAxes() string {
	if w.frames == 0 || w.ome.describe(w.frames) != "" {
		return ""
	}
	from := w.first.place()
	_, whole := w.imageJPart()
	ome := from.series != nil && from.image != nil
	// A single axis other than the channels says little more than a plain stack does.
	hasAxes := from.series != nil && (from.grid.size('C') > 1 || from.grid.size('Z') > 1 && from.grid.size('T') > 1)
	switch {
	case w.ome.merged:
		return "the frames of several OME series, such as a stage's positions, are written as one plain stack; " +
			"end the name in .ome.tif to keep them apart"
	case w.ome.keepSeries && !ome:
		return "the input has no OME description to carry over, so the file has none"
	case w.ome.keepSeries, hasAxes && !whole:
		return "the frames do not fill whole channels, slices and time points of one stack, so they are written as a plain stack, without those axes"
	}
	return ""
}
