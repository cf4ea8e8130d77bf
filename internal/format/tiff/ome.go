package tiff

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const omeNamespace = "http://www.openmicroscopy.org/Schemas/OME/2016-06"

// These types are the parts of OME-XML that are carried over. The rest refers to instruments by number, or goes stale.
type (
	omeDocument struct {
		XMLName   xml.Name
		UUID      string     `xml:",attr,omitempty"`
		Images    []omeImage `xml:"Image"`
		Elsewhere *struct {
			MetadataFile string `xml:",attr"`
		} `xml:"BinaryOnly"`
	}
	omeImage struct {
		ID     string    `xml:",attr"`
		Name   string    `xml:",attr,omitempty"`
		Stage  *omeStage `xml:"StageLabel"`
		Pixels omePixels
	}
	omeStage struct {
		Others []xml.Attr `xml:",any,attr"`
	}
	omePixels struct {
		ID             string       `xml:",attr"`
		DimensionOrder string       `xml:",attr"`
		Type           string       `xml:",attr"`
		SizeX          int          `xml:",attr"`
		SizeY          int          `xml:",attr"`
		SizeC          int          `xml:",attr"`
		SizeZ          int          `xml:",attr"`
		SizeT          int          `xml:",attr"`
		Others         []xml.Attr   `xml:",any,attr"`
		Channels       []omeChannel `xml:"Channel"`
		Blocks         []omeBlock   `xml:"TiffData"`
		Planes         []omePlane   `xml:"Plane"`
	}
	omePlane struct {
		TheC, TheZ, TheT int        `xml:",attr"`
		Others           []xml.Attr `xml:",any,attr"`
	}
	omeChannel struct {
		ID              string     `xml:",attr"`
		SamplesPerPixel int        `xml:",attr"`
		Others          []xml.Attr `xml:",any,attr"`
	}
	// An omeBlock puts a run of pages on the axes.
	omeBlock struct {
		IFD        *int     `xml:",attr"`
		PlaneCount *int     `xml:",attr"`
		FirstC     int      `xml:",attr,omitempty"`
		FirstZ     int      `xml:",attr,omitempty"`
		FirstT     int      `xml:",attr,omitempty"`
		File       *omeFile `xml:"UUID"`
	}
)

func isOME(description string) bool {
	return strings.HasSuffix(strings.TrimSpace(description), "OME>")
}

// parseOME places the pages of the file at path.
func parseOME(description, path string, pages int) (*axes, error) {
	doc, err := readOME(description, path)
	if err != nil {
		return nil, err
	}
	if len(doc.Images) == 1 && len(doc.Images[0].Pixels.Blocks) == 0 {
		doc.Images[0].Pixels.Blocks = []omeBlock{{}} // all the pages, in order
	}
	isHere, err := doc.isHere(path)
	if err != nil {
		return nil, err
	}
	var here []omeImage
	places, placed := make([]place, pages), 0
	for _, image := range doc.Images {
		s, before := image.series(len(doc.Images) == 1), placed
		for _, b := range image.Pixels.Blocks {
			if !isHere(b.file()) {
				continue
			}
			page, plane, n := b.span(s.grid, pages)
			if n == 1 && page >= 0 && page < pages && places[page].series == s {
				continue // Micro-Manager shows a page again in place of each plane that it did not take
			}
			if page < 0 || plane < 0 || n < 0 || n > pages-max(page, placed) || n > s.grid.pages()-plane {
				return nil, fmt.Errorf("the OME description does not fit the file's %d pages", pages)
			}
			for i := range n {
				places[page+i] = place{s, plane + i}
			}
			placed += n
		}
		if placed > before {
			here = append(here, image)
		}
	}
	if slices.Contains(places, place{}) {
		return nil, errors.New("the OME description leaves out some of the file's pages")
	}
	a, image := &axes{places: places}, here[0]
	if bits := image.Pixels.significantBits(); !slices.ContainsFunc(here, func(m omeImage) bool { return m.Pixels.significantBits() != bits }) {
		a.significantBits = bits
	}
	return a, nil
}

func (m omeImage) series(alone bool) *series {
	p := m.Pixels
	s := &series{grid: p.grid(), names: p.names(), resolution: p.resolution(), image: &m}
	s.positions = map[int][]xml.Attr{}
	for _, plane := range p.Planes {
		if at, ok := (box{grid: s.grid}).find(plane.TheC, plane.TheZ, plane.TheT); ok {
			s.positions[at] = keep(plane.Others, "Position")
		}
	}
	s.identity, s.snapshot = s, alone && s.grid.pages() == 1
	// Each file of a set has its own copy of the description.
	if len(p.Blocks) > 0 && p.Blocks[0].file() != (omeFile{}) {
		s.identity = [...]any{m.ID, s.grid, p.Blocks[0].file()}
	}
	return s
}

// grid counts a colour page as one channel, where OME counts its samples.
func (p omePixels) grid() grid {
	samples := 1
	if len(p.Channels) > 0 {
		samples = max(1, p.Channels[0].SamplesPerPixel)
	}
	return newGrid(strings.TrimPrefix(p.DimensionOrder, "XY"), p.SizeC/samples, p.SizeZ, p.SizeT)
}

// span returns the block's first page, that page's index in the grid, and the number of pages.
func (b omeBlock) span(g grid, pages int) (page, plane, n int) {
	if g.order == "" {
		return 0, -1, 0
	}
	n = min(pages, g.pages())
	if b.IFD != nil {
		page, n = *b.IFD, 1
	}
	if b.PlaneCount != nil {
		n = *b.PlaneCount
	}
	return page, g.index(b.FirstC, b.FirstZ, b.FirstT), n
}

func (p omePixels) names() (names []string) {
	for _, c := range p.Channels {
		names = append(names, strings.TrimSpace(attribute(c.Others, "Name")))
	}
	return names
}

func (p omePixels) attribute(name string) string { return attribute(p.Others, name) }

func attribute(attributes []xml.Attr, name string) string {
	for _, a := range attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (p omePixels) significantBits() int {
	bits, _ := strconv.ParseUint(p.attribute("SignificantBits"), 10, 8)
	return int(bits)
}

func (p omePixels) resolution() resolution {
	perCentimeter := func(name string) (rational, bool) {
		size, _ := strconv.ParseFloat(p.attribute(name), 64)
		return fraction(map[string]float64{"nm": 1e7, "µm": 1e4, "um": 1e4, "mm": 10, "cm": 1}[cmp.Or(p.attribute(name+"Unit"), "µm")] / size)
	}
	x, xKnown := perCentimeter("PhysicalSizeX")
	y, yKnown := perCentimeter("PhysicalSizeY")
	if !xKnown || !yKnown {
		return resolution{}
	}
	return resolution{x: x, y: y, unit: centimeter}
}
