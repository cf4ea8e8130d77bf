package tiff

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/pixel"
)

// A gathering sorts the frames that are written into the OME series that they came from.
type gathering struct {
	keepSeries bool // there may be more than one
	merged     bool // there was more than one, though there may not be
	frames     int  // how many of the first frames have been sorted
	series     []*gathered
	byIdentity map[any]*gathered
}

type gathered struct {
	*series
	look  look
	pages []placedPage
}

type placedPage struct{ page, plane int }

// add takes the frame that is the given page of the file. After one that fits no series, it takes no more.
func (g *gathering) add(page int, from place, l look) {
	if page != g.frames || from.series == nil || from.image == nil {
		return
	}
	s := g.byIdentity[from.identity]
	if s == nil {
		switch {
		case page == 0:
			g.byIdentity = map[any]*gathered{}
		case from.snapshot: // a folder of such files is a stack
			return
		case !g.keepSeries:
			g.merged = true
			return
		}
		s = &gathered{series: from.series, look: l}
		g.series, g.byIdentity[from.identity] = append(g.series, s), s
	}
	if l.width != s.look.width || l.height != s.look.height || l.format != s.look.format {
		return
	}
	if l.white != s.look.white {
		s.look.white = 0
	}
	if l.scale != s.look.scale {
		s.look.scale = scale{}
	}
	s.pages = append(s.pages, placedPage{page, from.plane})
	g.frames++
}

// describe returns the OME description of the first frames, or "" unless those of each series fill a box.
func (g *gathering) describe(frames int) string {
	if frames > g.frames {
		return ""
	}
	doc := omeDocument{XMLName: xml.Name{Space: omeNamespace, Local: "OME"}}
	for number, s := range g.series {
		pages := slices.DeleteFunc(slices.Clone(s.pages), func(p placedPage) bool { return p.page >= frames })
		if len(pages) == 0 {
			break
		}
		slices.SortFunc(pages, func(a, b placedPage) int { return a.plane - b.plane })
		part := s.grid.between(pages[0].plane, pages[len(pages)-1].plane)
		if part.pages() != len(pages) {
			return ""
		}
		for i, p := range pages {
			if at, ok := part.find(s.grid.coordinates(p.plane)); !ok || at != i {
				return ""
			}
		}
		doc.Images = append(doc.Images, s.describe(number, part, pages))
	}
	text, _ := xml.Marshal(doc) // it fails only for types that XML cannot hold
	return xml.Header + string(text)
}

// describe returns what is still true of the series, given the pages that fill a part of it, in the order of their planes.
func (s *gathered) describe(number int, part box, pages []placedPage) omeImage {
	from, samples := s.image.Pixels, s.look.format.Layout().Channels()
	p := omePixels{
		ID: fmt.Sprint("Pixels:", number), DimensionOrder: "XY" + part.order,
		Type:  map[pixel.Type]string{pixel.Uint8: "uint8", pixel.Uint16: "uint16", pixel.Int16: "int16", pixel.Float32: "float"}[s.look.format.Type()],
		SizeX: s.look.width, SizeY: s.look.height, SizeC: part.size('C') * samples, SizeZ: part.size('Z'), SizeT: part.size('T'),
		Others: append(s.look.scale.physicalSizes(from), keep(from.Others, "TimeIncrement")...),
	}
	if bits := from.significantBits(); bits > 0 && float64(s.look.white) == math.Exp2(float64(bits))-1 {
		p.Others = append(p.Others, keep(from.Others, "SignificantBits")...)
	}
	if samples > 1 {
		p.Others = append(p.Others, xml.Attr{Name: xml.Name{Local: "Interleaved"}, Value: "true"})
	}
	for c := range part.size('C') {
		channel := omeChannel{ID: fmt.Sprintf("Channel:%d:%d", number, c), SamplesPerPixel: samples}
		if old := part.firstChannel + c; old < len(from.Channels) {
			channel.Others = keep(from.Channels[old].Others, "Name", "Color", "Fluor", "Excitation", "Emission")
		}
		p.Channels = append(p.Channels, channel)
	}
	for i, at := range pages {
		if i == 0 || at.page != pages[i-1].page+1 {
			c, z, t := part.coordinates(i)
			p.Blocks = append(p.Blocks, omeBlock{IFD: new(at.page), PlaneCount: new(0), FirstC: c, FirstZ: z, FirstT: t})
		}
		*p.Blocks[len(p.Blocks)-1].PlaneCount++
	}
	for i, at := range pages {
		if position := s.positions[at.plane]; len(position) > 0 {
			c, z, t := part.coordinates(i)
			p.Planes = append(p.Planes, omePlane{TheC: c, TheZ: z, TheT: t, Others: position})
		}
	}
	image := omeImage{ID: fmt.Sprint("Image:", number), Name: s.image.Name, Pixels: p}
	if stage := s.image.Stage; stage != nil {
		image.Stage = &omeStage{keep(stage.Others, "Name", "X", "Y", "Z")}
	}
	return image
}

// keep returns the attributes whose names have one of the prefixes.
func keep(attributes []xml.Attr, prefixes ...string) []xml.Attr {
	return slices.DeleteFunc(slices.Clone(attributes), func(a xml.Attr) bool {
		return a.Name.Space != "" || !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(a.Name.Local, p) })
	})
}
