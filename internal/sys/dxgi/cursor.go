package dxgi

import (
	"fmt"
	"image"
)

// A cursor is the mouse pointer on a monitor.
type cursor struct {
	shape   *shape      // nil until Windows has sent one
	at      image.Point // of the shape's top-left corner, on the upright monitor
	visible bool
}

// A shape is any of the three kinds of cursor in one form. Over is laid on the desktop by its straight alpha, and then
// the bits set in flip are inverted. Both are BGRA with no padding.
type shape struct {
	size       image.Point
	over, flip []byte
}

func decodeShape(info shapeInfo, data []byte) (*shape, error) {
	width, height, pitch := int(info.Width), int(info.Height), int(info.Pitch)
	rowBytes := 4 * width
	if info.Type == shapeMonochrome {
		rowBytes = (width + 7) / 8
	}
	known := info.Type == shapeMonochrome || info.Type == shapeColor || info.Type == shapeMaskedColor
	if !known || pitch < rowBytes || len(data) < (height-1)*pitch+rowBytes {
		return nil, fmt.Errorf("a cursor of type %d, %dx%d with a pitch of %d, came in %d bytes", info.Type, width, height, pitch, len(data))
	}
	if info.Type == shapeMonochrome {
		height /= 2 // an AND mask above an XOR mask
	}
	if width == 0 || height == 0 {
		return nil, nil
	}
	s := &shape{image.Pt(width, height), make([]byte, 4*width*height), make([]byte, 4*width*height)}
	for y := range height {
		for x := range width {
			over, flip := s.over[4*(y*width+x):][:4], s.flip[4*(y*width+x):][:3]
			switch info.Type {
			case shapeColor:
				copy(over, data[y*pitch+4*x:])
			case shapeMaskedColor:
				copy(flip, data[y*pitch+4*x:])
				if data[y*pitch+4*x+3] == 0 {
					over[3] = 255
				}
			case shapeMonochrome:
				bit := byte(0x80) >> (x % 8)
				if data[y*pitch+x/8]&bit == 0 {
					over[3] = 255
				}
				if data[(height+y)*pitch+x/8]&bit != 0 {
					copy(flip, "\xff\xff\xff")
				}
			}
		}
	}
	return s, nil
}

// within returns the cursor if any of it shows in area, and the zero cursor if not.
func (c cursor) within(area image.Rectangle) cursor {
	if c.visible && c.shape != nil && area.Overlaps(image.Rectangle{Max: c.shape.size}.Add(c.at)) {
		return c
	}
	return cursor{}
}
