package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/internal/testkit/gigetest"
	"github.com/pixlane/pixlane/internal/testkit/pagetest"
	"github.com/pixlane/pixlane/pixel"
)

// Tests change their folder, so this is found before any does.
var manual, _ = filepath.Abs("../../docs")

// follow does what a page of the manual says, with this program as the command.
func (s *shell) follow(page string) {
	self, err := os.Executable()
	s.must(err)
	commands := s.TempDir()
	s.must(os.Symlink(self, filepath.Join(commands, "pixlane")))
	s.Setenv(beCommand, "1")
	pagetest.Follow(s.T, filepath.Join(manual, page), commands)
}

func TestGuideToADesktop(t *testing.T) {
	if !gigetest.Isolate(t) { // its ports are fixed
		return
	}
	s := newDesktop(t)
	s.follow("guide-desktop.md")
	s.run("run desktop.mp4 --frames :1 -o recorded.png")
	for _, name := range []string{"recorded.png", "seen.png"} {
		// The red patch, of 32 pixels a side, is enlarged 3.6 times.
		picture := s.load(name)[0]
		if red := countPixels(picture, isRed); picture.Width != 1280 || red < 110*110 || red > 120*120 {
			t.Errorf("%s is %v, with %d red pixels", name, picture, red)
		}
	}
}

func TestGuideToColour(t *testing.T) {
	if !gigetest.Isolate(t) {
		return
	}
	ffmpegtest.Require(t)
	gigetest.Plug(t)
	s := newShell(t)
	s.follow("guide-colour.md")
	s.equal(s.load("first.png")[0].Format, pixel.RGB8)
	s.contains(s.run("stats colour.mp4 --json").stdout, `"frame":1,`, `"width":512`)
}

func TestGuideToLabVIEW(t *testing.T) {
	if !gigetest.Isolate(t) {
		return
	}
	gigetest.Plug(t)
	s := newShell(t)
	s.follow("guide-labview.md")
	s.equal([]int{len(s.load("flat.tif")), len(s.load("corrected.tif"))}, []int{16, 3})
}
