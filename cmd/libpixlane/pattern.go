package main

// #include "pixlane.h"
import "C"

import (
	"cmp"

	"github.com/pixlane/pixlane"
)

type pattern struct{ *pixlane.Pattern }

func (*pattern) kind() kind { return patternKind }

func (p *pattern) properties() values {
	return values{"width": float64(p.Size().X), "height": float64(p.Size().Y)}
}

func patternOptions(opts handle) pixlane.PatternOptions {
	o := optionsFor(opts, "method", "gray", "min_angle", "max_angle", "min_scale", "max_scale", "search")
	how := pixlane.PatternOptions{Method: pixlane.Method(o.text("method")), Gray: o.flag("gray"), Search: pixlane.Search(o.text("search"))}
	var turned, scaled bool
	how.Angle, turned = o.span("min_angle", "max_angle")
	how.Scale, scaled = o.span("min_scale", "max_scale")
	// Go takes a range of zeros as none, but here it was given.
	if scaled && how.Scale == (pixlane.Range{}) {
		fail(C.PXL_INVALID, "the scales are 0 to 0; the pattern's own size is 1")
	}
	if turned {
		how.Search = cmp.Or(how.Search, pixlane.Pyramid)
	}
	return how
}

func pxlPatternCreate(h, mask, opts handle) (object, handle) {
	f, how := use("frame", h), patternOptions(opts)
	if mask != 0 {
		how.Mask = must(use("mask", mask).Image())
	}
	return &pattern{must(get[*device]("the frame's device", f.device).NewPattern(must(f.Image()), how))}, f.device
}

func pxlFind(h, src, opts handle, tableAt address, length, columns int, countAt, moreAt address) {
	p, f, o := get[*pattern]("pattern", h), use("frame", src), optionsFor(opts, "threshold", "max_overlap")
	checkColumns(columns, C.PXL_MATCH_COLUMNS)
	most := max(1, length/columns)
	rows := results[float64]("table", tableAt, length, most*columns)
	count, more := result[C.int]("count", countAt), result[C.int]("more", moreAt)
	*count, *more = 0, 0
	matches, cut, err := p.Find(f.Frame, pixlane.FindOptions{Threshold: o.optional("threshold"), MaxOverlap: o.optional("max_overlap"), MaxMatches: most})
	check(err)
	for i, m := range matches {
		copy(rows[i*columns:][:columns], []float64{float64(m.X), float64(m.Y), m.CX, m.CY, float64(m.Score), float64(m.Angle), float64(m.Scale)})
	}
	if *count = C.int(len(matches)); cut {
		*more = 1
	}
}

func pxlScores(h, dst, src handle) {
	check(get[*pattern]("pattern", h).Scores(use("dst", dst).Frame, use("src", src).Frame))
}
