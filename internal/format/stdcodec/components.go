package stdcodec

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"slices"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// The standard library miscounts the blocks between restart markers in a scan of one component that is sampled more
// finely than another, as most scans of a progressive photograph are. It is right about grey images. So each component
// of such an image is handed to it as a grey image of its own.

// A component is one of an image's planes.
type component struct {
	id, quantizer byte
	across, down  int // its blocks in a unit of an interleaved scan
	width, height int
	stride        int     // of means
	means         []int32 // each block's DC coefficient, in a progressive image
	rest          []byte  // the tables and scans that give the other coefficients
}

// miscounted reports whether the standard library would lose its way among an image's restart markers.
func miscounted(segments []segment) bool {
	var fine []byte // the components with several blocks in a unit
	restarts := false
	for _, s := range segments {
		switch {
		case s.isFrame() && len(s.body) == 6+3*3:
			for c := range slices.Chunk(s.body[6:], 3) {
				if c[1] != 0x11 {
					fine = append(fine, c[0])
				}
			}
		case s.isRestartInterval():
			restarts = be.Uint16(s.body) != 0
		case s.marker == scan && restarts && len(s.body) > 1 && s.body[0] == 1 && slices.Contains(fine, s.body[1]):
			return true
		}
	}
	return false
}

// decodeComponents decodes a [miscounted] image whose header the standard library has accepted.
func decodeComponents(segments []segment, config image.Config) (image.Image, error) {
	frame := segments[slices.IndexFunc(segments, segment.isFrame)]
	planes := components(frame, config)
	if len(planes) != 3 {
		return nil, raster.Corruptf("the image has two headers")
	}
	if err := distribute(segments, planes, frame.marker == progressiveFrame); err != nil {
		return nil, err
	}
	m := image.NewYCbCr(image.Rect(0, 0, config.Width, config.Height), image.YCbCrSubsampleRatio444)
	for i, samples := range [...][]byte{m.Y, m.Cb, m.Cr} {
		c := planes[i]
		decoded, err := jpeg.Decode(bytes.NewReader(c.asGray(frame.marker)))
		if err != nil {
			return nil, err
		}
		pix, stride := rowsOf(decoded)
		wide, tall := planes[0].across/c.across, planes[0].down/c.down
		for y := range config.Height {
			to, from := samples[y*config.Width:][:config.Width], pix[y/tall*stride:]
			for x := range to {
				to[x] = from[x/wide]
			}
		}
	}
	if config.ColorModel == color.RGBAModel {
		return storedRGB{m}, nil
	}
	return m, nil
}

// A storedRGB has red, green and blue in its three planes.
type storedRGB struct{ *image.YCbCr }

func components(frame segment, config image.Config) (planes []*component) {
	for b := range slices.Chunk(frame.body[6:], 3) {
		planes = append(planes, &component{id: b[0], across: int(b[1] >> 4), down: int(b[1] & 15), quantizer: b[2]})
	}
	finest := planes[0]
	for _, c := range planes {
		c.width, c.height = divideUp(config.Width*c.across, finest.across), divideUp(config.Height*c.down, finest.down)
		if frame.marker == progressiveFrame {
			c.stride = divideUp(config.Width, 8*finest.across) * c.across
			c.means = make([]int32, c.stride*divideUp(config.Height, 8*finest.down)*c.down)
		}
	}
	return planes
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// distribute gives each component its share of the segments. Only scans of means may mix components.
func distribute(segments []segment, planes []*component, progressive bool) error {
	var means meanDecoder
	for _, s := range segments {
		to := planes
		var err error
		switch {
		case s.marker == huffmanTables:
			err = means.define(s.body)
		case s.isRestartInterval():
			means.interval = int(be.Uint16(s.body))
		case s.marker == scan:
			to, err = scanned(s.body, planes)
			switch {
			case err != nil:
			case progressive && s.body[len(s.body)-3] == 0:
				to, err = nil, means.decode(s, to)
			case len(to) > 1:
				err = jpeg.UnsupportedError("restart markers, with scans of both one and two components")
			}
		case s.marker != quantization:
			continue
		}
		if err != nil {
			return err
		}
		for _, c := range to {
			c.rest = s.appendTo(c.rest)
		}
	}
	return nil
}

// scanned returns the components that a scan's header names.
func scanned(header []byte, planes []*component) (named []*component, err error) {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) {
		return nil, raster.Corruptf("a scan's header has the wrong length")
	}
	for b := range slices.Chunk(header[1:len(header)-3], 2) {
		i := slices.IndexFunc(planes, func(c *component) bool { return c.id == b[0] })
		if i < 0 || slices.Contains(named, planes[i]) {
			return nil, raster.Corruptf("a scan names the wrong components")
		}
		named = append(named, planes[i])
	}
	return named, nil
}

// asGray returns a JPEG file of the component alone.
func (c *component) asGray(frameMarker byte) []byte {
	size := be.AppendUint16(be.AppendUint16([]byte{8}, uint16(c.height)), uint16(c.width))
	file := segment{marker: frameMarker, body: append(size, 1, c.id, 0x11, c.quantizer)}.appendTo([]byte(imageStart))
	if c.means != nil {
		file = c.appendMeans(file)
	}
	return append(append(file, c.rest...), imageEnd...)
}
