package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/xproto"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
)

type sighting struct {
	Origin  [2]int
	Stale   bool
	Matches []match
}

// awaitSighting reads results until one is as wanted.
func (s *desktop) awaitSighting(r *running, wanted func(sighting) bool) (seen sighting) {
	s.Helper()
	for {
		line, err := r.lines.ReadBytes('\n')
		s.must(err)
		seen = sighting{}
		if s.must(json.Unmarshal(line, &seen)); wanted(seen) {
			return seen
		}
	}
}

// cutButton saves the white patch, with a black rim, and then takes it off the screen.
func (s *desktop) cutButton() {
	s.move(100)
	s.run("run screen --region 96,44,40,40 --hide-cursor --frames :1 -o button.png")
	s.move(400)
}

func (s *desktop) addMonitor(name string, info randr.MonitorInfo) {
	extension, err := xproto.QueryExtension(s.conn, 5, "RANDR").Reply()
	s.must(err)
	s.conn.Extensions["RANDR"] = extension.MajorOpcode
	atom, err := xproto.InternAtom(s.conn, false, uint16(len(name)), name).Reply()
	s.must(err)
	info.Name = atom.Atom
	s.must(randr.SetMonitorChecked(s.conn, s.root, info).Check())
}

func TestSearchLeavesTheCursorOut(t *testing.T) {
	s := newDesktop(t)
	s.cutButton()
	s.move(100)
	s.must(xproto.WarpPointerChecked(s.conn, 0, s.root, 0, 0, 0, 0, 116, 64).Check())
	score := func(flags string) float64 {
		var seen sighting
		s.must(json.Unmarshal([]byte(s.run("match screen --pattern button.png --threshold 0.5 --frames :1 --json "+flags).stdout), &seen))
		return seen.Matches[0].Score
	}
	if without, with := score(""), score("--hide-cursor=false"); without != 1 || with > 0.99 {
		t.Errorf("the button scores %v, and %v with the cursor on it", without, with)
	}
}

func TestAStalePictureShowsNothing(t *testing.T) {
	s := newDesktop(t)
	s.cutButton()
	s.move(250)
	r := s.start("match screen --region 220,40,100,60 --pattern button.png --until gone --duration 1m --json")
	seen := s.awaitSighting(r, func(sighting) bool { return true })
	s.equal([]any{seen.Origin, seen.Stale, len(seen.Matches)}, []any{[2]int{220, 40}, false, 1})

	s.resize(200, 100)
	for range 3 { // so it did not count as gone
		s.equal(len(s.awaitSighting(r, func(seen sighting) bool { return seen.Stale }).Matches), 0)
	}
	s.move(0)
	s.resize(320, 200)
	s.equal(len(s.awaitSighting(r, func(seen sighting) bool { return !seen.Stale }).Matches), 0)
	s.equal(r.finish().status, 0)
}

func TestScreenColumnsComeLast(t *testing.T) {
	s := newDesktop(t)
	s.save("a.png", even(8, 8, 0))
	s.equal(s.run("run a.png screen --region 5,6,8,8 --frames :2 --csv").stdout,
		"frame,source,width,height,format,origin_x,origin_y,stale\n0,a.png,8,8,gray8,,,\n1,screen:0,8,8,bgrx8,5,6,false\n")
}

func TestRecipeGivesThePlaceToClick(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("jq is not installed")
	}
	page, err := os.ReadFile("../../docs/automation.md")
	s := newDesktop(t)
	s.must(err)
	recipe := regexp.MustCompile("(?s)## Wait for a button.*?```sh\n(.*?)```").FindSubmatch(page)[1]
	s.cutButton()
	s.addMonitor("right", randr.MonitorInfo{Primary: true, X: 160, Y: 20, Width: 160, Height: 180})

	shell := func(wait string) *running {
		cmd := s.process("")
		prelude := fmt.Sprintf(`pixlane() { %q "$@"; }; xdotool() { echo "$@"; }; `, cmd.Path)
		cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", prelude + strings.Replace(string(recipe), "30s", wait, 1)}
		return s.launch(cmd)
	}
	got := shell("100ms").finish()
	s.equal([]any{got.status, got.stdout}, []any{3, ""})
	r := shell("1m")
	s.move(250)
	got = r.finish()
	s.equal([]any{got.status, got.stdout}, []any{0, "mousemove 266 64 click 1\n"})
}

func TestRecordFitsAScreenThatGrows(t *testing.T) {
	s := newDesktop(t)
	s.resize(160, 100)
	r := s.startInGroup("record -o fitted.mp4 --hide-cursor --quality 10 --fit")
	s.awaitVideo("fitted.mp4", func([]ffmpegtest.Picture) bool { return true })
	s.resize(320, 200)
	s.move(280) // beyond the old screen
	s.awaitVideo("fitted.mp4", func(pictures []ffmpegtest.Picture) bool {
		return slices.ContainsFunc(pictures, func(p ffmpegtest.Picture) bool {
			return p.At(148, 32)[0] > 200 && p.At(134, 32)[0] < 50 && p.At(24, 8)[0] > 150
		})
	})
	s.must(r.Process.Signal(syscall.SIGINT))
	s.equal(r.finish().status, 0)
}
