// Package ffmpegtest lets tests make videos with FFmpeg, and ask it what is in one.
package ffmpegtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Require skips the test without FFmpeg.
func Require(t testing.TB) {
	t.Helper()
	for _, program := range []string{"ffmpeg", "ffprobe"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
}

// command takes the program from the folder that PIXLANE_PEER_FFMPEG names, if that is set, so that an old FFmpeg on the
// PATH can be tried with files that it could not make.
func command(program, line string) *exec.Cmd {
	return exec.Command(filepath.Join(os.Getenv("PIXLANE_PEER_FFMPEG"), program), strings.Fields(line)...)
}

// output fails the test if the program has any complaint.
func output(t testing.TB, program, line string) []byte {
	t.Helper()
	var complaints strings.Builder
	cmd := command(program, "-v error "+line)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s %s: %v: %s", program, line, err, &complaints)
	}
	return out
}

// Run runs ffmpeg with a line that is split at spaces, and returns its stdout.
func Run(t testing.TB, line string) []byte {
	t.Helper()
	return output(t, "ffmpeg", "-nostdin "+line)
}

// A Video is what ffprobe says of a file.
type Video struct {
	Path          string
	Width, Height int
	Duration      float64 `json:"duration,string"`
	Declared      int     `json:"nb_frames,string"`
	Codec         string  `json:"codec_name"`
	Format        string  `json:"pix_fmt"`
	Aspect        string  `json:"sample_aspect_ratio"`
	Range         string  `json:"color_range"`
	Matrix        string  `json:"color_space"`
	Transfer      string  `json:"color_transfer"`
	Primaries     string  `json:"color_primaries"`

	Times []float64 // of the frames, in seconds
	Keys  []int     // the numbers of the keyframes
}

// Probe describes a file with one stream.
func Probe(t testing.TB, path string) Video {
	t.Helper()
	var found struct {
		Streams []Video
		Packets []struct {
			Time  float64 `json:"pts_time,string"`
			Flags string
		}
	}
	if err := json.Unmarshal(output(t, "ffprobe", "-show_streams -show_packets -of json "+path), &found); err != nil || len(found.Streams) != 1 {
		t.Fatalf("%s has %d streams: %v", path, len(found.Streams), err)
	}
	v := found.Streams[0]
	v.Path = path
	for i, p := range found.Packets {
		v.Times = append(v.Times, p.Time)
		if strings.Contains(p.Flags, "K") {
			v.Keys = append(v.Keys, i)
		}
	}
	return v
}

// Middles returns a place in the middle of each frame of a file with one stream.
func Middles(t testing.TB, path string) (places []int) {
	t.Helper()
	var found struct{ Packets []struct{ Size, Pos string } }
	file, err := os.ReadFile(path)
	if err = cmp.Or(err, json.Unmarshal(output(t, "ffprobe", "-show_packets -of json "+path), &found)); err != nil {
		t.Fatal(err)
	}
	data, at := Run(t, "-i "+path+" -c copy -f rawvideo -"), 0
	for _, p := range found.Packets {
		size, _ := strconv.Atoi(p.Size)
		start, _ := strconv.Atoi(p.Pos) // not every packet has one
		// Some of its bytes show where a frame is. The container may have put a header among the first that are tried.
		at = max(at, start)
		offset := -1
		for from := size / 2; offset < 0; from++ {
			offset = bytes.Index(file[at:], data[from:min(from+24, size)])
		}
		at += offset + 1
		places, data = append(places, at), data[size:]
	}
	return places
}

// A Picture is a decoded frame's three planes.
type Picture struct {
	planes        []byte
	width, height int
}

// At returns a pixel's Y, Cb and Cr.
func (p Picture) At(x, y int) [3]int {
	luma := p.width * p.height
	chroma := luma + y/2*p.width/2 + x/2
	return [3]int{int(p.planes[y*p.width+x]), int(p.planes[chroma]), int(p.planes[chroma+luma/4])}
}

// Decode returns every frame of a 4:2:0 video as it is stored.
func (v Video) Decode(t testing.TB) (pictures []Picture) {
	t.Helper()
	for planes := range slices.Chunk(Run(t, "-i "+v.Path+" -vf setpts=N/TB -r 1 -f rawvideo -"), v.Width*v.Height*3/2) {
		pictures = append(pictures, Picture{planes, v.Width, v.Height})
	}
	if len(pictures) != len(v.Times) {
		t.Fatalf("%s lists %d frames, but decodes to %d", v.Path, len(v.Times), len(pictures))
	}
	return pictures
}

// The Y, Cb and Cr of some colours in limited-range BT.709.
var (
	Black = [3]int{16, 128, 128}
	White = [3]int{235, 128, 128}
	Red   = [3]int{63, 102, 240}
	Green = [3]int{173, 42, 26}
	Blue  = [3]int{32, 240, 118}
)

// Near reports whether two colours differ by no more than slack in any sample.
func Near(a, b [3]int, slack int) bool {
	for i := range a {
		if max(a[i]-b[i], b[i]-a[i]) > slack {
			return false
		}
	}
	return true
}
