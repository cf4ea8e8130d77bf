package main

// #include "pixlane.h"
import "C"

import (
	"cmp"
	"sync"

	"github.com/pixlane/pixlane"
)

type pattern struct {
	*pixlane.Pattern
	exact bool
	notes func() string
}

func (*pattern) kind() kind { return patternKind }

func (p *pattern) properties() values {
	return values{"width": float64(p.Size().X), "height": float64(p.Size().Y), "notes": p.notes}
}

func patternOptions(opts handle) pixlane.PatternOptions {
	o := optionsFor(opts, "method", "gray", "min_angle", "max_angle", "min_scale", "max_scale", "search", "polarity", "auto_mask")
	how := pixlane.PatternOptions{
		Method: pixlane.Method(o.text("method")), Gray: o.flag("gray"), Search: pixlane.Search(o.text("search")),
		Polarity: pixlane.Polarity(o.text("polarity")), AutoMask: o.flag("auto_mask"),
	}
	var turned, scaled bool
	how.Angle, turned = o.span("min_angle", "max_angle")
	how.Scale, scaled = o.span("min_scale", "max_scale")
	// Go takes a range of zeros as none, but here it was given.
	if scaled && how.Scale == (pixlane.Range{}) {
		fail(C.PXL_INVALID, "the scales are 0 to 0; the pattern's own size is 1")
	}
	if turned || scaled || how.Method == pixlane.Edges {
		how.Search = cmp.Or(how.Search, pixlane.Pyramid)
	}
	return how
}

func pxlPatternCreate(h, mask, opts handle) (object, handle) {
	f, how := use("frame", h), patternOptions(opts)
	if mask != 0 {
		how.Mask = must(use("mask", mask).Image())
	}
	p := must(get[*device]("the frame's device", f.device).NewPattern(must(f.Image()), how))
	return &pattern{p, how.Search != pixlane.Pyramid, sync.OnceValue(p.Ambiguity)}, f.device
}

func (p *pattern) findOptions(opts handle) pixlane.FindOptions {
	o := optionsFor(opts, "threshold", "max_overlap", "min_visible", "min_contrast")
	// Go would take 0 for the default, and its exact search would pass over a share that it cannot keep to.
	switch visible := o.optional("min_visible"); {
	case visible == nil:
	case *visible == 0:
		fail(C.PXL_INVALID, "the least visible share is 0; it must be from 0.1 to 1")
	case *visible < 1 && p.exact:
		fail(C.PXL_INVALID, "the least visible share is %v, but the exact search needs all of the pattern; make it with the pyramid search", *visible)
	}
	return pixlane.FindOptions{
		Threshold: o.optional("threshold"), MaxOverlap: o.optional("max_overlap"), MinVisible: o.number("min_visible"), MinContrast: o.number("min_contrast"),
	}
}

func pxlFind(h, src, opts handle, tableAt address, length, columns int, countAt, moreAt address) {
	p, f := get[*pattern]("pattern", h), use("frame", src)
	how := p.findOptions(opts)
	checkColumns(columns, C.PXL_MATCH_COLUMNS)
	how.MaxMatches = max(1, length/columns)
	rows := results[float64]("table", tableAt, length, how.MaxMatches*columns)
	count, more := result[C.int]("count", countAt), result[C.int]("more", moreAt)
	*count, *more = 0, 0
	matches, cut, err := p.FindContext(lifeOf(opts), f.Frame, how)
	check(err)
	for i, m := range matches {
		copy(rows[i*columns:][:columns], []float64{
			float64(m.X), float64(m.Y), m.CX, m.CY, float64(m.Score), float64(m.Angle), float64(m.Scale),
			float64(m.Visible), float64(m.Contrast), float64(m.Width), float64(m.Height), asNumber(m.AtLimit),
		})
	}
	if *count = C.int(len(matches)); cut {
		*more = 1
	}
}

func pxlScores(h, dst, src handle) { pxlScoresWith(h, dst, src, 0) }

func pxlScoresWith(h, dst, src, opts handle) {
	optionsFor(opts)
	check(get[*pattern]("pattern", h).ScoresContext(lifeOf(opts), use("dst", dst).Frame, use("src", src).Frame))
}
