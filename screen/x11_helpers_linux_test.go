package screen

import (
	"encoding/binary"
	"fmt"
	"image"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/render"
	"github.com/jezek/xgb/xproto"

	"github.com/pixlane/pixlane/internal/x11/xvfb"
)

// A desktop is an X server, and another client of it that changes what there is to see.
type desktop struct {
	xvfb.Server
	conn   *xgb.Conn
	root   xproto.Window
	depth  byte
	bounds image.Rectangle
}

func newDesktop(t testing.TB, width, height int, depth byte, args ...string) *desktop {
	d := &desktop{Server: xvfb.Start(t, fmt.Sprintf("%dx%dx%d", width, height, depth), args...), depth: depth}
	t.Setenv("DISPLAY", d.Display)
	d.conn, d.bounds = must(xgb.NewConn()), image.Rect(0, 0, width, height)
	t.Cleanup(d.conn.Close)
	d.root = xproto.Setup(d.conn).DefaultScreen(d.conn).Root
	// The packages' Init functions would race with other connections.
	for _, name := range []string{"RANDR", "RENDER"} {
		d.conn.Extensions[name] = must(xproto.QueryExtension(d.conn, uint16(len(name)), name).Reply()).MajorOpcode
	}
	return d
}

func (d *desktop) pixmap(size image.Point, depth byte, value func(image.Point) uint32) xproto.Pixmap {
	pixmap, gc := must(xproto.NewPixmapId(d.conn)), must(xproto.NewGcontextId(d.conn))
	xproto.CreatePixmap(d.conn, depth, pixmap, xproto.Drawable(d.root), uint16(size.X), uint16(size.Y))
	xproto.CreateGC(d.conn, gc, xproto.Drawable(pixmap), 0, nil)
	for y := range size.Y {
		var row []byte
		for x := range size.X {
			if v := value(image.Pt(x, y)); depth == 16 {
				row = binary.LittleEndian.AppendUint16(row, uint16(v))
			} else {
				row = binary.LittleEndian.AppendUint32(row, v)
			}
		}
		xproto.PutImage(d.conn, xproto.ImageFormatZPixmap, xproto.Drawable(pixmap), gc, uint16(size.X), 1, 0, int16(y), 0, depth, row)
	}
	return pixmap
}

func (d *desktop) paint(value func(image.Point) uint32) {
	xproto.ChangeWindowAttributes(d.conn, d.root, xproto.CwBackPixmap, []uint32{uint32(d.pixmap(d.bounds.Size(), d.depth, value))})
	check(xproto.ClearAreaChecked(d.conn, false, d.root, 0, 0, 0, 0).Check())
}

func (d *desktop) setCursor(size, hot image.Point, argb func(image.Point) uint32) {
	picture, cursor := must(render.NewPictureId(d.conn)), must(xproto.NewCursorId(d.conn))
	for _, f := range must(render.QueryPictFormats(d.conn).Reply()).Formats {
		if f.Depth == 32 && f.Direct.AlphaShift == 24 && f.Direct.RedShift == 16 {
			render.CreatePicture(d.conn, picture, xproto.Drawable(d.pixmap(size, 32, argb)), f.Id, 0, nil)
			break
		}
	}
	render.CreateCursor(d.conn, cursor, picture, uint16(hot.X), uint16(hot.Y))
	check(xproto.ChangeWindowAttributesChecked(d.conn, d.root, xproto.CwCursor, []uint32{uint32(cursor)}).Check())
}

func (d *desktop) moveCursor(to image.Point) {
	check(xproto.WarpPointerChecked(d.conn, 0, d.root, 0, 0, 0, 0, int16(to.X), int16(to.Y)).Check())
}

func (d *desktop) atom(name string) xproto.Atom {
	return must(xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()).Atom
}

func (d *desktop) plug(name string, r image.Rectangle, primary bool) {
	info := randr.MonitorInfo{
		Name: d.atom(name), Primary: primary, X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy()),
	}
	check(randr.SetMonitorChecked(d.conn, d.root, info).Check())
}

func (d *desktop) unplug(name string) {
	check(randr.DeleteMonitorChecked(d.conn, d.root, d.atom(name)).Check())
}

// resize switches the server's own output off, since it would not fit, and sets the screen's size.
func (d *desktop) resize(width, height uint16) {
	resources := must(randr.GetScreenResources(d.conn, d.root).Reply())
	must(randr.SetCrtcConfig(d.conn, resources.Crtcs[0], 0, resources.ConfigTimestamp, 0, 0, 0, randr.RotationRotate0, nil).Reply())
	check(randr.SetScreenSizeChecked(d.conn, d.root, width, height, 100, 100).Check())
}

func start(t testing.TB, o Options) *Capture {
	t.Helper()
	o.FPS = 1000
	c, err := Open(device(t), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(c.Close()) })
	return c
}
