package screen

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"path/filepath"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/render"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"github.com/pixlane/pixlane/internal/testkit/xvfb"
	"github.com/pixlane/pixlane/pixel"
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
	for _, name := range []string{"RANDR", "RENDER", "MIT-SHM"} {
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

// wallpaper returns 0xRRGGBB for a place on the desktop. No two places nearby are alike.
func wallpaper(p image.Point) uint32 { return uint32(p.X*7919+p.Y*104729+1) * 2654435761 >> 8 }

// wantPicture checks that img is the given area of a desktop.
func wantPicture(t *testing.T, img pixel.Image, area image.Rectangle, desktop func(image.Point) uint32) {
	t.Helper()
	if img.Format != pixel.BGRX8 || img.Bounds().Size() != area.Size() {
		t.Fatalf("the frame is %v, want %dx%d bgrx8", img, area.Dx(), area.Dy())
	}
	for y := range img.Height {
		for x := range img.Width {
			got := uint32(img.At(x, y, 0))<<16 | uint32(img.At(x, y, 1))<<8 | uint32(img.At(x, y, 2))
			if want := desktop(area.Min.Add(image.Pt(x, y))); got != want {
				t.Fatalf("pixel (%d,%d) of %v is %06x, want %06x", x, y, area, got, want)
			}
		}
	}
}

// disguise puts a relay before the server that makes every segment's number stand for a decoy, as numbers do for a
// server on another machine. It returns the decoy.
func (d *desktop) disguise(t *testing.T) []byte {
	id := must(unix.SysvShmGet(unix.IPC_PRIVATE, 4*d.bounds.Dx()*d.bounds.Dy(), unix.IPC_CREAT|0o600))
	decoy := must(unix.SysvShmAttach(id, 0, 0))
	must(unix.SysvShmCtl(id, unix.IPC_RMID, nil))
	t.Cleanup(func() { check(unix.SysvShmDetach(decoy)) })

	name := filepath.Join(t.TempDir(), "relay:0")
	listener, server := must(net.Listen("unix", name)), must(net.Dial("unix", "/tmp/.X11-unix/X"+d.Display[1:]))
	t.Cleanup(func() { check(errors.Join(listener.Close(), server.Close())) })
	t.Setenv("DISPLAY", name)
	attach := []byte{d.conn.Extensions["MIT-SHM"], 1, 4, 0}
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		go func() { _, _ = io.Copy(client, server) }()
		for requests := make([]byte, 4096); err == nil; {
			var n int
			n, err = client.Read(requests)
			if i := bytes.Index(requests[:n], attach); i >= 0 {
				binary.LittleEndian.PutUint32(requests[i+8:], uint32(id))
			}
			_, _ = server.Write(requests[:n]) // the client notices
		}
	}()
	return decoy
}
