package pixlane_test

import (
	"image"
	"math"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

func TestOpen(t *testing.T) {
	t.Setenv("PIXLANE_DEVICE", "")
	t.Setenv("PIXLANE_KERNELS", "")
	for _, name := range []string{"gpu", "CPU", "cuda:", "cuda:-1", "cuda:x", "cuda0", "7"} {
		wantError(t, name, errorOf(pixlane.Open(pixlane.Options{Device: name})), pixlane.ErrInvalid, name, "cuda:N")
	}
	wantError(t, "kernels", errorOf(pixlane.Open(pixlane.Options{Kernels: "sse"})), pixlane.ErrInvalid, "sse", "portable", "tensor")
	wantError(t, "threads", errorOf(pixlane.Open(pixlane.Options{Threads: -1})), pixlane.ErrInvalid, "-1")
	wantError(t, "a missing GPU", errorOf(pixlane.Open(pixlane.Options{Device: "cuda:999"})), pixlane.ErrUnavailable)

	info := func(opts pixlane.Options) pixlane.DeviceInfo {
		d := get(pixlane.Open(opts))
		defer d.Close()
		return d.Info()
	}
	if got := info(pixlane.Options{}); (got.Name == "cpu") != (got.Fallback != nil) {
		t.Errorf("auto gave %+v, want either a GPU or the reason why not", got)
	}
	if got := info(pixlane.Options{Device: "cpu", Kernels: "tensor"}); got.Name != "cpu" || got.Kernels == "tensor" {
		t.Errorf("got %+v, want the CPU to ignore a GPU's kernels", got)
	}
	t.Setenv("PIXLANE_DEVICE", "cpu")
	t.Setenv("PIXLANE_KERNELS", "portable")
	if got := info(pixlane.Options{}); got.Name != "cpu" || got.Kernels != "portable" || got.Fallback != nil {
		t.Errorf("got %+v, want what the environment asks for", got)
	}
	t.Setenv("PIXLANE_DEVICE", "cuda:999")
	if got := info(pixlane.Options{Device: "cpu"}); got.Name != "cpu" {
		t.Errorf("got %+v, want the options to overrule the environment", got)
	}
}

func TestFrameErrors(t *testing.T) {
	d := openCPU(t)
	img := speckled(8, 6, pixel.Gray16)
	f := get(d.Upload(img))
	short, narrow := img, img
	short.Pix, narrow.Stride = img.Pix[1:], 8

	wantError(t, "no width", errorOf(d.NewFrame(0, 5, pixel.Gray8)), pixlane.ErrInvalid, "0x5")
	wantError(t, "no format", errorOf(d.NewFrame(5, 5, 0)), pixlane.ErrInvalid, "format")
	wantError(t, "zero image", errorOf(d.Upload(pixel.Image{})), pixlane.ErrInvalid)
	wantError(t, "short source", f.Upload(short), pixlane.ErrInvalid, "95", "96")
	wantError(t, "short destination", f.Download(short), pixlane.ErrInvalid)
	wantError(t, "stride in pixels", f.Upload(narrow), pixlane.ErrInvalid, "bytes")
	wantError(t, "upload of another size", f.Upload(speckled(6, 8, pixel.Gray16)), pixlane.ErrMismatch, "6x8", "8x6")
	wantError(t, "upload of another format", f.Upload(speckled(8, 6, pixel.Gray8)), pixlane.ErrMismatch, "gray8", "gray16")
	wantError(t, "download to another format", f.Download(speckled(8, 6, pixel.Gray32F)), pixlane.ErrMismatch, "gray32f", "gray16")
	wantError(t, "download to signed", get(d.NewFrame(8, 6, pixel.Gray32F)).Download(speckled(8, 6, pixel.Gray.With(pixel.Int16))), pixlane.ErrMismatch)
	for _, r := range []image.Rectangle{{}, image.Rect(2, 2, 2, 4), image.Rect(-1, 0, 4, 4), image.Rect(0, 0, 9, 6)} {
		wantError(t, r.String(), errorOf(f.Region(r)), pixlane.ErrMismatch, "8x6")
	}

	left, middle := get(f.Region(image.Rect(0, 0, 4, 6))), get(f.Region(image.Rect(3, 0, 7, 6)))
	wantError(t, "outside a region", errorOf(middle.Region(image.Rect(0, 0, 2, 2))), pixlane.ErrMismatch, "2x2 at (0,0)", "at (3,0)")
	wantError(t, "overlapping copy", pixlane.Copy(left, middle), pixlane.ErrInvalid, "overlaps")
	wantError(t, "copy to another size", pixlane.Copy(left, f), pixlane.ErrMismatch, "4x6", "8x6")
	wantError(t, "copy to float", pixlane.Copy(get(d.NewFrame(8, 6, pixel.Gray32F)), f), pixlane.ErrMismatch)
	wantError(t, "copy to another device", pixlane.Copy(get(openCPU(t).Upload(img)), f), pixlane.ErrMismatch, "device")
	wantError(t, "nil source", pixlane.Copy(f, nil), pixlane.ErrInvalid, "nil")
	wantError(t, "nil destination", pixlane.Copy(nil, f), pixlane.ErrInvalid, "nil")
	wantError(t, "zero frame", errorOf(new(pixlane.Frame).Stats()), pixlane.ErrClosed)
	wantError(t, "unknown mosaic", errorOf(pixlane.Balance(f, f, pixlane.BalanceOptions{Bayer: "RGBG"})), pixlane.ErrInvalid, "RGBG", "RGGB")
	for _, opts := range []pixlane.HistogramOptions{
		{Bins: -1}, {Bins: 65537}, {Min: 5, Max: 5}, {Min: 5}, {Max: math.NaN()}, {Max: math.Inf(1)}, {Min: -1e308, Max: 1e308},
	} {
		wantError(t, "histogram", errorOf(f.Histogram(opts)), pixlane.ErrInvalid, "histogram")
	}
}

func TestPinErrors(t *testing.T) {
	d, memory := openCPU(t), make([]byte, 100)
	wantError(t, "empty", errorOf(d.Pin(nil)), pixlane.ErrInvalid)
	pin := get(d.Pin(memory[20:60]))
	for _, part := range [][]byte{memory, memory[20:60], memory[:21], memory[59:], memory[30:31]} {
		wantError(t, "overlapping", errorOf(d.Pin(part)), pixlane.ErrInvalid, "already pinned")
	}
	must(t, get(d.Pin(memory[:20])).Close())
	must(t, get(d.Pin(memory[60:])).Close())
	must(t, pin.Close())
	must(t, errorOf(d.Pin(memory)))
}

func TestCalibrationErrors(t *testing.T) {
	d := openCPU(t)
	gray := func(width int, v float64) *pixlane.Reference { return pixlane.Mean(filled(width, 4, pixel.Gray16, v)) }
	noBlue := filled(4, 4, pixel.BGR8, 9)
	for i := range 16 {
		noBlue.Set(i%4, i/4, 2, 0)
	}
	for name, c := range map[string]struct {
		pixlane.Calibration
		kind  error
		words []string
	}{
		"black flat":         {pixlane.Calibration{Flat: gray(4, 0)}, pixlane.ErrInvalid, []string{"no good sample"}},
		"flat as its dark":   {pixlane.Calibration{Flat: gray(4, 9), Dark: gray(4, 9)}, pixlane.ErrInvalid, []string{"no good sample"}},
		"swapped":            {pixlane.Calibration{Flat: gray(4, 9), Dark: gray(4, 900)}, pixlane.ErrInvalid, []string{"darker than the dark; are the two swapped"}},
		"all marked":         {pixlane.Calibration{Flat: gray(4, 9), BadPixels: filled(4, 4, pixel.Gray8, 1)}, pixlane.ErrInvalid, nil},
		"no blue":            {pixlane.Calibration{Flat: pixlane.Mean(noBlue)}, pixlane.ErrInvalid, []string{"blue"}},
		"no frames":          {pixlane.Calibration{Dark: new(pixlane.Reference)}, pixlane.ErrInvalid, []string{"dark"}},
		"invalid frame":      {pixlane.Calibration{Flat: pixlane.Median(pixel.Image{})}, pixlane.ErrInvalid, []string{"flat", "frame 0"}},
		"transmission alone": {pixlane.Calibration{Transmission: true}, pixlane.ErrInvalid, []string{"flat"}},
		"flat's dark alone":  {pixlane.Calibration{FlatDark: gray(4, 1)}, pixlane.ErrInvalid, []string{"flat"}},
		"NaN offset":         {pixlane.Calibration{Offset: math.NaN()}, pixlane.ErrInvalid, []string{"offset"}},
		"huge offset":        {pixlane.Calibration{Offset: 1e39}, pixlane.ErrInvalid, []string{"offset"}},
		"unknown mosaic":     {pixlane.Calibration{Bayer: "rggb"}, pixlane.ErrInvalid, []string{"RGGB"}},
		"two sizes":          {pixlane.Calibration{Flat: gray(4, 9), Dark: gray(5, 1)}, pixlane.ErrMismatch, []string{"4x4", "5x4", "same camera settings"}},
		"grey and colour":    {pixlane.Calibration{Flat: pixlane.Mean(noBlue), Dark: gray(4, 1)}, pixlane.ErrMismatch, []string{"rgb", "gray"}},
		"colour mosaic":      {pixlane.Calibration{Flat: pixlane.Mean(noBlue), Bayer: pixlane.RGGB}, pixlane.ErrMismatch, []string{"Bayer"}},
		"marks of another size": {
			pixlane.Calibration{Flat: gray(4, 9), BadPixels: filled(3, 4, pixel.Gray8, 0)}, pixlane.ErrMismatch, []string{"3x4", "4x4"},
		},
		"marks without pixels": {
			pixlane.Calibration{BadPixels: pixel.Image{Width: 4, Height: 4, Stride: 4, Format: pixel.Gray8}}, pixlane.ErrInvalid, []string{"bad-pixel"},
		},
		"stack of two sizes": {
			pixlane.Calibration{Flat: pixlane.Mean(noBlue, filled(5, 4, pixel.RGB8, 1))}, pixlane.ErrMismatch, []string{"frame 1", "4x4", "5x4"},
		},
	} {
		wantError(t, name, errorOf(d.NewFlatField(c.Calibration)), c.kind, c.words...)
	}
}

func TestCorrectErrors(t *testing.T) {
	d := openCPU(t)
	flat := pixlane.Mean(filled(8, 6, pixel.Gray16, 900))
	ff := get(d.NewFlatField(pixlane.Calibration{Flat: flat}))
	transmission := get(d.NewFlatField(pixlane.Calibration{Flat: flat, Transmission: true}))
	mosaic := get(d.NewFlatField(pixlane.Calibration{Bayer: pixlane.RGGB}))
	right, wide, color := speckled(8, 6, pixel.Gray16), speckled(9, 6, pixel.Gray16), speckled(8, 6, pixel.RGB16)
	for name, c := range map[string]struct {
		ff       *pixlane.FlatField
		dst, src pixel.Image
		words    []string
	}{
		"frame of another size":    {ff, wide, wide, []string{"9x6", "8x6"}},
		"frame in colour":          {ff, color, color, []string{"rgb16", "gray"}},
		"colour frame as mosaic":   {mosaic, color, color, []string{"Bayer"}},
		"wider destination":        {ff, wide, right, []string{"9x6", "8x6"}},
		"narrower samples":         {ff, speckled(8, 6, pixel.Gray8), right, []string{"gray8", "gray16"}},
		"transmission in integers": {transmission, right, right, []string{"float32"}},
	} {
		wantError(t, name, c.ff.Correct(get(d.Upload(c.dst)), get(d.Upload(c.src))), pixlane.ErrMismatch, c.words...)
		wantError(t, name+", on the host", c.ff.CorrectImage(c.dst, c.src), pixlane.ErrMismatch, c.words...)
	}
	elsewhere := get(openCPU(t).Upload(right))
	wantError(t, "another device", ff.Correct(elsewhere, elsewhere), pixlane.ErrMismatch, "device")
	wantError(t, "zero image", ff.CorrectImage(right, pixel.Image{}), pixlane.ErrInvalid)
	flipped := right
	flipped.Stride = -right.Stride
	wantError(t, "flipped in place", ff.CorrectImage(flipped, right), pixlane.ErrInvalid, "overlaps")
	wrapped := get(d.Wrap(pixlane.Memory{Image: right}))
	wantError(t, "upload flipped in place", wrapped.Upload(flipped), pixlane.ErrInvalid, "overlaps")
	wantError(t, "download flipped in place", wrapped.Download(flipped), pixlane.ErrInvalid, "overlaps")
}

func TestPyramidErrors(t *testing.T) {
	type options = pixlane.PatternOptions
	d, img := openCPU(t), speckled(40, 12, pixel.Gray8)
	span := func(low, high float64) pixlane.Range { return pixlane.Range{Min: low, Max: high} }
	for name, c := range map[string]struct {
		opts   options
		phrase string
	}{
		"unknown search":     {options{Search: "quick"}, "quick"},
		"exact and turned":   {options{Search: pixlane.Exact, Angle: span(0, 5)}, "pyramid"},
		"ncc and scaled":     {options{Method: pixlane.NCC, Scale: span(1, 2)}, "zncc"},
		"falling angles":     {options{Angle: span(170, -170)}, "170 to -170"},
		"more than one turn": {options{Angle: span(-200, 200)}, "whole turn"},
		"not a number":       {options{Angle: span(math.NaN(), 0)}, "NaN"},
		"one end of a scale": {options{Scale: span(0, 2)}, "0.1 and 10"},
		"percent":            {options{Scale: span(80, 120)}, "80 to 120"},
	} {
		wantError(t, name, errorOf(d.NewPattern(img, c.opts)), pixlane.ErrInvalid, c.phrase)
	}
	wantError(t, "vanishing", errorOf(d.NewPattern(speckled(3, 3, pixel.Gray8), options{Scale: span(0.1, 0.1)})), pixlane.ErrInvalid, "0.1")
	wantError(t, "too many poses", errorOf(d.NewPattern(speckled(2000, 3, pixel.Gray8), options{Angle: span(0, 360), Scale: span(1, 2)})),
		pixlane.ErrTooLarge, "narrow the ranges")

	find := func(opts options, width, height int) error {
		_, _, err := get(d.NewPattern(img, opts)).Find(get(d.Upload(speckled(width, height, pixel.Gray8))), pixlane.FindOptions{})
		return err
	}
	wantError(t, "too wide", find(options{Search: pixlane.Pyramid}, 39, 50), pixlane.ErrMismatch, "40x12", "39x50")
	wantError(t, "too long at any angle", find(options{Angle: span(0, 360)}, 20, 20), pixlane.ErrMismatch, "40x12", "20x20")
	wantError(t, "too large a scale", find(options{Scale: span(3, 4)}, 100, 100), pixlane.ErrMismatch, "least scale of 3")
	must(t, find(options{Angle: span(0, 360)}, 12, 40))
	must(t, find(options{Scale: span(0.5, 1)}, 20, 6))

	p, f := get(d.NewPattern(img, options{Search: pixlane.Pyramid})), get(d.Upload(img))
	wantError(t, "a score map", p.Scores(get(d.NewFrame(1, 1, pixel.Gray32F)), f), pixlane.ErrInvalid, "no score map")
	err := pixlane.Pipeline{Device: d, Pattern: p, Scores: true}.Run(t.Context(), pixlane.Images(img), func(*pixlane.Result) error { return nil })
	wantError(t, "a pipeline's score map", err, pixlane.ErrInvalid, "no score map")
}

func TestPatternErrors(t *testing.T) {
	d := openCPU(t)
	img := speckled(5, 4, pixel.Gray8)
	holed := filled(5, 4, pixel.Gray32F, 1)
	holed.Set(3, 2, 0, math.NaN())
	newPattern := func(img pixel.Image, opts pixlane.PatternOptions) error { return errorOf(d.NewPattern(img, opts)) }
	masked := func(mask pixel.Image) error { return newPattern(img, pixlane.PatternOptions{Mask: mask}) }
	wantError(t, "zero image", newPattern(pixel.Image{}, pixlane.PatternOptions{}), pixlane.ErrInvalid, "pattern")
	wantError(t, "unknown method", newPattern(img, pixlane.PatternOptions{Method: "sad"}), pixlane.ErrInvalid, "sad", "zncc")
	wantError(t, "even", newPattern(filled(5, 4, pixel.RGB8, 7), pixlane.PatternOptions{}), pixlane.ErrInvalid, "sqdiff")
	wantError(t, "black", newPattern(filled(5, 4, pixel.RGB8, 0), pixlane.PatternOptions{Method: pixlane.NCC}), pixlane.ErrInvalid, "sqdiff")
	wantError(t, "transparent", newPattern(filled(5, 4, pixel.RGBA8, 127), pixlane.PatternOptions{}), pixlane.ErrInvalid, "transparent")
	wantError(t, "NaN", newPattern(holed, pixlane.PatternOptions{}), pixlane.ErrInvalid, "(3,2)", "mask")
	wantError(t, "black mask", masked(filled(5, 4, pixel.Gray8, 0)), pixlane.ErrInvalid, "mask is empty")
	wantError(t, "mask of another size", masked(filled(4, 5, pixel.Gray8, 1)), pixlane.ErrMismatch, "4x5,", "5x4;", "same size")
	wantError(t, "mask without pixels", masked(pixel.Image{Width: 5, Height: 4, Stride: 5, Format: pixel.Gray8}), pixlane.ErrInvalid, "mask")

	p, f := get(d.NewPattern(img, pixlane.PatternOptions{})), get(d.Upload(speckled(9, 9, pixel.Gray8)))
	find := func(p *pixlane.Pattern, f *pixlane.Frame, opts pixlane.FindOptions) error {
		_, _, err := p.Find(f, opts)
		return err
	}
	for _, opts := range []pixlane.FindOptions{
		{Threshold: new(math.NaN())}, {Threshold: new(80.0)}, {Threshold: new(-1.5)},
		{MaxOverlap: new(-0.1)}, {MaxOverlap: new(1.1)}, {MaxOverlap: new(math.NaN())}, {MaxMatches: -1},
	} {
		wantError(t, "options", find(p, f, opts), pixlane.ErrInvalid)
	}
	var defaults pixlane.FindOptions
	wantError(t, "nil frame", find(p, nil, defaults), pixlane.ErrInvalid)
	wantError(t, "narrow frame", find(p, get(d.NewFrame(4, 9, pixel.Gray8)), defaults), pixlane.ErrMismatch, "5x4", "4x9")
	wantError(t, "low frame", find(p, get(d.NewFrame(9, 3, pixel.Gray8)), defaults), pixlane.ErrMismatch, "5x4", "9x3")
	wantError(t, "another device", find(p, get(openCPU(t).Upload(img)), defaults), pixlane.ErrMismatch, "device")
	sqdiff := get(d.NewPattern(speckled(5, 4, pixel.Gray16), pixlane.PatternOptions{Method: pixlane.SqDiff}))
	wantError(t, "sqdiff across types", find(sqdiff, f, defaults), pixlane.ErrMismatch, "are 16-bit and the frame's 8-bit", "zncc")
	wantError(t, "sqdiff below 0", find(sqdiff, f, pixlane.FindOptions{Threshold: new(-0.5)}), pixlane.ErrInvalid, "-0.5", "below 0")
	sameLuma := get(d.NewPattern(pixel.Wrap([]uint8{100, 100, 100, 101, 100, 99}, 2, 1, pixel.RGB), pixlane.PatternOptions{}))
	wantError(t, "even as grey", find(sameLuma, f, defaults), pixlane.ErrInvalid, "grey", "sqdiff")

	wantError(t, "nil map", p.Scores(nil, f), pixlane.ErrInvalid)
	wantError(t, "map of another size", p.Scores(get(d.NewFrame(9, 9, pixel.Gray32F)), f), pixlane.ErrMismatch, "5x6", "9x9")
	wantError(t, "integer map", p.Scores(get(d.NewFrame(5, 6, pixel.Gray16)), f), pixlane.ErrMismatch, "gray32f")
	wantError(t, "map on another device", p.Scores(get(openCPU(t).NewFrame(5, 6, pixel.Gray32F)), f), pixlane.ErrMismatch, "device")
	float := get(d.NewFrame(9, 9, pixel.Gray32F))
	wantError(t, "map over the frame", p.Scores(get(float.Region(image.Rect(0, 0, 5, 6))), float), pixlane.ErrInvalid)
}

func TestLimitsAreRefusedWithoutAllocating(t *testing.T) {
	d := openCPU(t)
	wide, tall := speckled(4097, 100, pixel.Gray8), speckled(100, 4097, pixel.Gray8)
	promised := pixel.Image{Pix: make([]byte, 16), Width: 1 << 15, Height: 1 << 15, Stride: 1 << 15, Format: pixel.Gray8}
	bytes := allocated(func() {
		for _, size := range []image.Point{{1<<20 + 1, 1}, {1, 1<<20 + 1}, {1 << 20, 1<<10 + 1}, {1 << 32, 1 << 32}, {math.MaxInt, 2}} {
			wantError(t, "frame", errorOf(d.NewFrame(size.X, size.Y, pixel.RGBA32F)), pixlane.ErrTooLarge, "limit")
			wantError(t, "input", new(pixlane.Input).Allocate(size.X, size.Y, pixel.Gray8), pixlane.ErrTooLarge, "limit")
		}
		wantError(t, "wide pattern", errorOf(d.NewPattern(wide, pixlane.PatternOptions{})), pixlane.ErrTooLarge, "4096")
		wantError(t, "tall pattern", errorOf(d.NewPattern(tall, pixlane.PatternOptions{})), pixlane.ErrTooLarge, "4096")
		wantError(t, "upload", errorOf(d.Upload(promised)), pixlane.ErrInvalid)
		wantError(t, "reference", pixlane.Mean().Add(promised), pixlane.ErrInvalid)
	})
	if bytes > 100<<10 {
		t.Errorf("the refusals allocated %d bytes", bytes)
	}
	must(t, errorOf(d.NewFrame(1<<20, 1, pixel.Gray8)))
	must(t, errorOf(d.NewPattern(speckled(4096, 1, pixel.Gray8), pixlane.PatternOptions{})))
}
