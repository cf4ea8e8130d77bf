package main

import (
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// A rig films known scenes through a known flat and dark. Each pixel passes 1, 2 or 4 times the light, and 2 on average,
// so that the gains are exact in binary and a corrected frame is exactly twice its scene.
type rig struct {
	width, height            int
	response, dark, backdrop []uint16
	pattern, mask            pixel.Image
}

const rigPatternSide = 64

func newRig(width, height int) *rig {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(n int, low, span uint) []uint16 {
		samples := make([]uint16, n)
		for i := range samples {
			samples[i] = uint16(low + random.UintN(span))
		}
		return samples
	}
	n, side := width*height, rigPatternSide
	r := &rig{
		width, height, slices.Repeat([]uint16{1, 1, 4, 2}, n/4), noise(n, 50, 200), noise(2*n, 2000, 9000),
		pixel.Wrap(noise(side*side, 0, 15000), side, side, pixel.Gray), even(side, side, 0),
	}
	random.Shuffle(n, func(i, j int) { r.response[i], r.response[j] = r.response[j], r.response[i] })
	for i := range r.mask.Pix {
		if math.Hypot(float64(i%side)-31.5, float64(i/side)-31.5) < 32 {
			r.mask.Pix[i] = 255
		}
	}
	return r
}

// corners places from none to three copies of the pattern, each in its own third of the frame's height.
func (r *rig) corners(frame int) [][2]int {
	corners, third := [][2]int{}, r.height/3
	for k := range frame % 4 {
		corners = append(corners, [2]int{(frame*37 + k*500) % (r.width - rigPatternSide + 1), k*third + frame*11%(third-rigPatternSide+1)})
	}
	return corners
}

func (r *rig) scene(dst []uint16, frame int) {
	copy(dst, r.backdrop[frame*997%len(dst):])
	for _, at := range r.corners(frame) {
		for i, v := range pixel.Samples[uint16](r.pattern.Pix) {
			if r.mask.Pix[i] != 0 {
				dst[(at[1]+i/rigPatternSide)*r.width+at[0]+i%rigPatternSide] = v
			}
		}
	}
}

// expose turns a scene into a raw frame, in place.
func (r *rig) expose(scene []uint16) pixel.Image {
	for i, v := range scene {
		scene[i] = v*r.response[i] + r.dark[i]
	}
	return pixel.Wrap(scene, r.width, r.height, pixel.Gray)
}

// film writes the raw frames, and returns what each must measure once it is corrected.
func (r *rig) film(w io.Writer, frames int) (want []channel, err error) {
	scene := make([]uint16, r.width*r.height)
	for frame := 0; frame < frames && err == nil; frame++ {
		r.scene(scene, frame)
		var sum, squares uint64
		low, high := scene[0], scene[0]
		for _, v := range scene {
			sum, squares, low, high = sum+uint64(v), squares+uint64(v)*uint64(v), min(low, v), max(high, v)
		}
		mean := float64(sum) / float64(len(scene))
		want = append(want, channel{
			Name: "gray", Sum: 2 * float64(sum), Mean: 2 * mean, Min: 2 * float64(low), Max: 2 * float64(high),
			Stddev: 2 * math.Sqrt(float64(squares)/float64(len(scene))-mean*mean),
		})
		_, err = w.Write(r.expose(scene).Pix)
	}
	return want, err
}

// checkStream pipes frames into one run of the command, and checks every frame's pixels, figures and matches.
func checkStream(s *shell, width, height, frames int) string {
	r := newRig(width, height)
	s.save("flat.tif", r.expose(slices.Repeat([]uint16{10000}, width*height)))
	s.save("dark.tif", r.expose(make([]uint16, width*height)))
	s.save("pattern.tif", r.pattern)
	s.save("mask.png", r.mask)
	const stages = "--flat flat.tif --dark dark.tif --stats --pattern pattern.tif --mask mask.png"
	cmd := s.process(fmt.Sprintf("run - --raw %dx%d:gray16 %s --json -o out.raw", width, height, stages))
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	stdin, err := cmd.StdinPipe()
	s.must(err)
	s.must(cmd.Start())
	want, err := r.film(stdin, frames)
	stdin.Close()
	if failed := cmd.Wait(); failed != nil || err != nil {
		s.Fatalf("%v, %v: %s", failed, err, &stderr)
	}

	results := s.parse(stdout.String())
	if len(results) != frames {
		s.Fatalf("there are results for %d frames, want %d", len(results), frames)
	}
	for frame, got := range results {
		s.near("the deviation", got.Channels[0].Stddev, want[frame].Stddev, 1e-6)
		want[frame].Stddev = got.Channels[0].Stddev
		matches := []match{}
		for _, at := range r.corners(frame) {
			matches = append(matches, match{at[0], at[1], float64(at[0]) + 31.5, float64(at[1]) + 31.5, 1})
		}
		if s.equal(got, result{frame, width, height, "stdin", "gray16", want[frame : frame+1], matches}); s.Failed() {
			s.FailNow()
		}
	}
	return stdout.String() + r.checkPixels(s, "out.raw", frames)
}

// checkPixels returns a checksum in place of the file, which is too large to keep.
func (r *rig) checkPixels(s *shell, name string, frames int) string {
	f, err := os.Open(name)
	s.must(err)
	defer os.Remove(name)
	defer f.Close()
	sum, scene, got := crc32.NewIEEE(), make([]uint16, r.width*r.height), make([]byte, 2*r.width*r.height)
	for frame := range frames {
		_, err := io.ReadFull(io.TeeReader(f, sum), got)
		s.must(err)
		r.scene(scene, frame)
		for i, v := range pixel.Samples[uint16](got) {
			if v != 2*scene[i] {
				s.Fatalf("frame %d, pixel %d is %d, want %d", frame, i, v, 2*scene[i])
			}
		}
	}
	return fmt.Sprint(sum.Sum32())
}

func TestStream(t *testing.T) {
	onEachDevice(t, func(s *shell) string { return checkStream(s, 320, 240, 40) })
}

func TestLongStream(t *testing.T) {
	if os.Getenv("PIXLANE_LONG") != "1" {
		t.Skip("in the long suite: set PIXLANE_LONG=1")
	}
	onEachDevice(t, func(s *shell) string { return checkStream(s, 1920, 1080, 1000) })
}
