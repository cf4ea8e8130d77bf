package tiff

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// A watched recording is looked at after every change.
type watched struct {
	content []byte
	look    func()
}

func (w *watched) Write(b []byte) (int, error) {
	w.content = append(w.content, b...)
	w.look()
	return len(b), nil
}

func (w *watched) Amend(offset int64, b []byte) {
	copy(w.content[offset:], b)
	w.look()
}

func TestRecordingIsValidAtEveryMoment(t *testing.T) {
	for limit, magic := range map[int64]string{1 << 20: "II*", 1500: "II+", 700: "II+", 20: "II+"} {
		file, written := new(watched), 0
		r := NewRecorder(file)
		r.stack.classicLimit = limit
		file.look = func() {
			if written == 0 {
				return
			}
			found, err := Open(raster.NewFile(bytes.NewReader(file.content), int64(len(file.content))))
			check(t, err)
			readStack(t, file.content, max(written, min(found.frames, written+1))) // the one being written may count
		}
		for ; written < 9; written++ {
			check(t, r.Write(pixel.Wrap([]float32{float32(written)}, 1, 1, pixel.Gray), Meta{}))
		}
		check(t, r.Close())
		if readStack(t, file.content, 9); string(file.content[:3]) != magic {
			t.Errorf("with the limit %d the file starts with %q, want %q", limit, file.content[:3], magic)
		}
	}
}

func TestTifffileReadsRecordings(t *testing.T) {
	if exec.Command("python3", "-c", "import tifffile").Run() != nil {
		t.Skip("python3 with tifffile is not installed")
	}
	ome, err := parseOME(`<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="1" SizeT="3"/></Image></OME>`, "", 6)
	check(t, err)
	const script = `import sys, tifffile
for path in sys.argv[1:]:
    with tifffile.TiffFile(path) as file:
        print(file.is_bigtiff, file.series[0].axes, *file.asarray().flat)`
	args, want := []string{"-c", script}, ""
	for _, c := range []struct {
		limit int64
		axes  *axes
		want  string
	}{
		{1 << 20, nil, "False IYX"}, {1200, nil, "True IYX"},
		{1 << 20, ome, "False TCYX"}, {700, ome, "True TCYX"}, {1200, ome, "True TCYX"}, {1800, ome, "True TCYX"},
	} {
		file := &watched{look: func() {}}
		r := NewRecorder(file)
		r.stack.classicLimit = c.limit
		for i := range uint8(6) {
			check(t, r.Write(pixel.Wrap([]uint8{i, i, 9}, 3, 1, pixel.Gray), Meta{axes: c.axes, index: int(i)}))
		}
		check(t, r.Close())
		path := filepath.Join(t.TempDir(), "a.tif")
		check(t, os.WriteFile(path, file.content, 0o666))
		args, want = append(args, path), want+c.want+" 0 0 9 1 1 9 2 2 9 3 3 9 4 4 9 5 5 9\n"
	}
	got, err := exec.Command("python3", args...).CombinedOutput()
	if got = bytes.ReplaceAll(got, []byte("\r"), nil); err != nil || string(got) != want {
		t.Errorf("tifffile finds\n%swant\n%s%v", got, want, err)
	}
}
