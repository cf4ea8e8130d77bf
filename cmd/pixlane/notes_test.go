package main

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

func TestSamplesFarAboveTheWhiteLevelAreNoted(t *testing.T) {
	s := newShell(t)
	s.save("flat.tif", row[uint16](100, 100, 100, 100))
	s.save("upper.tif", row[uint16](3<<6, 100<<6, 501<<6, 1023<<6))
	s.contains(s.run("correct upper.tif --flat flat.tif --white-level 1023 -o out.tif").stderr,
		"upper.tif (frame 0): 3 of 4 samples lie far above the white level 1023, up to 65472", "--white-level 65472")

	s.save("late.tif", append(slices.Repeat([]pixel.Image{row[uint16](7, 7)}, 3), slices.Repeat([]pixel.Image{row[uint16](7, 4095)}, 300)...)...)
	late := s.run("stats late.tif --white-level 1023").stderr
	s.contains(late, "(frame 15): 1 of 2 samples", "check --white-level")
	s.equal(strings.Count(late, "\n"), 1)

	s.save("near.tif", row[uint16](4000, 4095))
	s.save("opaque.tif", pixel.Wrap([]uint16{1, 2, 3, 65535}, 1, 1, pixel.RGBA))
	s.equal(s.run("stats near.tif opaque.tif --white-level 4000").stderr, "")
	s.equal(s.run("stats opaque.tif --white-level 4000").stderr, "")
	s.equal(s.run("stats upper.tif --white-level 65472").stderr, "")
}

func TestClampedSamplesAreCounted(t *testing.T) {
	onEachDevice(t, func(s *shell) string {
		s.save("bias.tif", row[uint16](93, 99, 100, 108), row[uint16](0, 0, 0, 0))
		s.save("master.tif", row[float32](100, 100, 100.25, 100))
		note := s.run("run bias.tif --dark master.tif --stats").stderr
		s.contains(note, "bias.tif (frame 0): 2 of 4 samples fell below 0", "--float", "--offset 7 ")
		s.contains(s.run("run bias.tif --dark master.tif --offset 2 --stats").stderr, "1 of 4 samples", "--offset 7 ")
		s.contains(s.run("run bias.tif --offset -100 --stats").stderr, "2 of 4 samples", "--float keeps them (") // another offset would undo this one
		s.contains(s.run("run bias.tif --stats --step", "correct offset=-100").stderr, "2 of 4 samples", " keeps them (")
		s.save("dim.tif", row[uint8](0, 200))
		s.save("bright.tif", row[float32](255, 0))
		s.contains(s.run("run dim.tif --dark bright.tif --stats").stderr, "--float keeps them (") // no offset fits in 8 bits
		for _, advice := range []string{"--float", "--offset 7"} {
			s.equal(s.run("run bias.tif --frames :1 --dark master.tif --stats "+advice).stderr, "")
		}
		return note
	})
}

func TestEmptyRows(t *testing.T) {
	s := newShell(t)
	part := texture(4, 4)
	s.save("part.png", part)
	s.save("belt.tif", planted(even(8, 4, 9), part, [2]int{0, 0}), even(8, 4, 9), planted(even(8, 4, 9), part, [2]int{4, 0}))
	const line = "run belt.tif --pattern part.png --threshold 0.99 --csv"
	rows := slices.Collect(strings.Lines(s.run(line).stdout))
	s.equal(len(rows), 3)
	s.equal(s.run(line+" --empty-rows").stdout, strings.Join(slices.Insert(rows, 2, "1,belt.tif,8,4,gray8,,,,,,,,,,\n"), ""))
	s.equal(s.run(line+" --stats --empty-rows").stdout, s.run(line+" --stats").stdout)
	s.fails(statusUsage, "match belt.tif --pattern part.png --empty-rows", "without --csv")
}

func TestNamesThatAreNotUTF8StayApart(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux allows any bytes in a name")
	}
	s := newShell(t)
	for name, want := range map[string]string{
		"caf\xe9.png": "caf\uFFFDE9.png", "caf\xe8.png": "caf\uFFFDE8.png", "caf\uFFFD.png": "caf\uFFFD.png", `caf\xe9.png`: `caf\xe9.png`,
		"caf\uFFFDE9.png": "caf\uFFFDEF\uFFFDBF\uFFFDBDE9.png",
		"\xe9\xe9.png":    "\uFFFDE9\uFFFDE9.png", "\uFFFDE9\xe9.png": "\uFFFDEF\uFFFDBF\uFFFDBDE9\uFFFDE9.png",
	} {
		s.save(name, row[uint8](1))
		s.equal(s.parse(s.run("stats --json", name).stdout)[0].Source, want)
		s.contains(s.run("stats --csv", name).stdout, ","+name+",")
	}
}

func TestWithoutAGPUOneShortNoteSaysWhatIsUsed(t *testing.T) {
	s := newShell(t)
	t.Setenv("PIXLANE_DEVICE", "")
	s.save("a.png", texture(16, 16))
	s.equal(s.run("stats a.png").stderr, "pixlane: using cpu: the job is too small to need a GPU\n")

	ffmpegtest.Require(t)
	s.equal(s.run("run a.png -o a.mp4").stderr,
		"pixlane: using cpu: the job is too small to need a GPU; encoding with x264\npixlane: wrote 1 frame to a.mp4\n")
	if _, err := pixlane.Devices(); errors.Is(err, pixlane.ErrUnavailable) {
		s.stdin = strings.NewReader(strings.Repeat("x", 256))
		s.equal(s.run("run - --raw 16x16:gray8 -o b.mp4").stderr,
			"pixlane: using cpu, since there is no GPU ('pixlane doctor' says why); encoding with x264\npixlane: wrote 1 frame to b.mp4\n")
	}
}
