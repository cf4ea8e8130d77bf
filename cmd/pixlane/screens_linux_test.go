package main

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/internal/testkit/gnome"
)

func (s *desktop) name(window xproto.Window, title string) {
	s.must(xproto.ChangePropertyChecked(s.conn, xproto.PropModeReplace, window, xproto.AtomWmName, xproto.AtomString, 8, uint32(len(title)), []byte(title)).Check())
}

func TestScreensAreListed(t *testing.T) {
	s := newDesktop(t)
	const title = "a \"b\"\t\x1b[2J\nc"
	s.name(s.mover, title)
	type row struct {
		Name, Title         string
		X, Y, Width, Height int
	}
	var rows []row
	s.must(json.Unmarshal([]byte(s.run("screens --json").stdout), &rows))
	window := fmt.Sprintf("window:0x%x", s.mover)
	s.equal(rows, []row{{"screen:0", "screen", 0, 0, 320, 200}, {window, title, 0, 48, 32, 32}})
	table := s.run("screens").stdout
	s.contains(table, "name ", "screen:0 ", window+"  0  48  32 ")
	s.equal([]int{strings.Count(table, "\n"), strings.Count(table, "\x1b")}, []int{3, 0})
	s.fails(2, "screens extra")
}

func TestRecordACoveredWindowUntilItCloses(t *testing.T) {
	s := newDesktop(t)
	s.name(s.mover, "the mover")
	s.patch(0, 48, 0xFF0000)
	s.fails(1, "record window:nothing -o out.mp4", `no window has "nothing"`, "pixlane screens")
	s.fails(2, "record window: -o out.mp4", "needs a title")

	r := s.start("record window:mover -o out.mp4 --hide-cursor")
	s.awaitVideo("out.mp4", func([]ffmpegtest.Picture) bool { return true })
	s.must(xproto.DestroyWindowChecked(s.conn, s.mover).Check())
	got := r.finish()
	v := ffmpegtest.Probe(t, "out.mp4")
	s.equal([]int{got.status, v.Width, v.Height}, []int{0, 32, 32})
	s.contains(got.stderr, "the window was closed")
	for _, p := range v.Decode(t) {
		s.color(p, 16, 16, ffmpegtest.White)
	}
}

func TestFitTakesAWindowsOwnSize(t *testing.T) {
	s := newDesktop(t)
	s.name(s.mover, "the mover")
	s.run("run window:mover --fit --frames :1 -o out.png")
	s.equal(s.load("out.png")[0].Bounds().Size(), image.Pt(32, 32))
}

func TestRecordOnWayland(t *testing.T) {
	if !gnome.Isolate(t) {
		return
	}
	desktop, s := gnome.Start(t), newVideoShell(t)
	desktop.StartPortal()
	s.contains(s.run("screens --json").stdout, `[{"name":"screen:0","x":0,"y":0,"width":800,"height":600,"title":"Meta-0"}]`)
	size := image.Pt(320, 200)
	desktop.NewWindow("flag", false).Paint(size, func(p image.Point) uint32 { return 0xFF0000 >> (8 * (2 * p.X / size.X)) })

	for name, size := range map[string]image.Point{"screen": gnome.Monitor.Size(), "window:flag": size} {
		var got outcome
		gnome.Answer(desktop.Share, func() { got = s.try("run " + name + " --frames :1 --stats") })
		s.equal(got.status, 0)
		s.contains(got.stderr, "waiting for consent")

		// Now nobody is asked.
		s.run("record " + name + " -o out.mp4 --force --fit --duration 1s --fps 10 --hide-cursor --quality 10")
		v := ffmpegtest.Probe(t, "out.mp4")
		s.equal([]int{v.Width, v.Height}, []int{size.X, size.Y})
		for i := 1; i < len(v.Times); i++ {
			ticks := 10 * (v.Times[i] - v.Times[i-1])
			s.near("the ticks between frames", ticks, max(1, math.Round(ticks)), 0.01)
		}
		last := v.Decode(t)[len(v.Times)-1]
		s.color(last, size.X/2-80, size.Y/2, ffmpegtest.Red)
		s.color(last, size.X/2+80, size.Y/2, ffmpegtest.Green)
	}

	var got outcome
	gnome.Answer(desktop.Share, func() { got = s.try("doctor --full") }) // the desktop's network is its own
	s.contains(got.stdout, "ok: 800x600 bgrx8", "capture a window      ok: 320x200 bgrx8")
}
