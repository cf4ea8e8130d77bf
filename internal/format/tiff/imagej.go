package tiff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// imageJStart opens a description. Readers want a version number, and this one says only that the format is the basic one.
const imageJStart = "ImageJ=1.11a\n"

func isImageJ(description string) bool { return strings.HasPrefix(description, "ImageJ=") }

// imageJFields is a description's lines of key=value.
type imageJFields map[string]string

func splitImageJ(description string) imageJFields {
	fields := imageJFields{}
	for line := range strings.Lines(description) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		fields[key] = value
	}
	return fields
}

func (f imageJFields) count(key string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(f[key]))
	return max(n, 1)
}

func (f imageJFields) lines(keys ...string) (text string) {
	for _, key := range keys {
		if value, ok := f[key]; ok {
			text += key + "=" + value + "\n"
		}
	}
	return text
}

// imageJFrames returns the number of frames that a description declares, given the samples in a pixel.
func imageJFrames(description string, samples int) int {
	fields := splitImageJ(description)
	if samples > 1 && fields.count("images") == samples && fields.count("channels") == samples {
		return 1 // some exporters count a colour page as an image for each channel
	}
	return fields.count("images")
}

// parseImageJ returns what is still true of the stack even when it fails.
func parseImageJ(description string, pages int) (*axes, error) {
	fields := splitImageJ(description)
	a := &axes{
		units:       fields.lines("unit", "yunit"),
		calibration: fields.lines("cf", "c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "vunit", "zeroclip"),
	}
	order := strings.ToUpper(cmp.Or(fields["order"], "CZT"))
	g := newGrid(order, fields.count("channels"), fields.count("slices"), fields.count("frames"))
	unnamed := g.pages() == 1 && fields.count("images") == pages
	if unnamed {
		g = newGrid(order, 1, pages, 1) // as ImageJ takes it
	}
	if g.pages() != pages {
		return a, fmt.Errorf("the ImageJ description (%d images, %d channels) does not fit the file's %d pages",
			fields.count("images"), fields.count("channels"), pages)
	}
	// The display range is left behind, since processing makes it stale.
	rest := a.units + fields.lines("hyperstack", "order", "mode", "zunit", "tunit", "spacing", "finterval", "fps", "loop", "xorigin", "yorigin")
	a.grid, a.describe = g, func(part box) string {
		var lines string
		for i, key := range [...]string{"channels", "slices", "frames"} {
			if n := part.size("CZT"[i]); n > 1 && !unnamed {
				lines += fmt.Sprintf("%s=%d\n", key, n)
			}
		}
		if origin, err := strconv.ParseFloat(fields["zorigin"], 64); err == nil { // it counts slices
			lines += fmt.Sprintf("zorigin=%v\n", origin-float64(part.firstDepth))
		}
		return describeImageJ(part.pages(), lines+rest)
	}
	return a, nil
}

func describeImageJ(images int, lines string) string {
	return fmt.Sprintf("%simages=%d\n%s", imageJStart, images, lines)
}
