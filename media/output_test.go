package media_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// tree lists all that is in a folder.
func tree(t *testing.T, folder string) (paths []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths[1:]
}

// fill writes an input to a new output, and leaves it to be committed.
func fill(t *testing.T, name string, opts media.OutputOptions, from media.InputOptions, names ...string) (*media.Output, error) {
	t.Helper()
	in, err := media.Open(t.Context(), names, from)
	must(t, err)
	defer in.Close()
	opts.Source = in
	out, err := media.Create(name, opts)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { out.Close() })
	return out, pump(t.Context(), in, func(r *pixlane.Result) error { return out.Write(r.Image, r.Tag) })
}

func TestOutputNames(t *testing.T) {
	for _, c := range []struct {
		name, ending string
		want         map[string]string
	}{
		{"out/all.TIF", "", map[string]string{"all.TIF": "bcde"}},
		{"out/all.npy", "", map[string]string{"all.npy": "bcde"}},
		{"out/5%_%02d.png", "", map[string]string{"5%_01.png": "b", "5%_02.png": "c", "5%_03.png": "d", "5%_04.png": "e"}},
		{"out/%d.tif", "", map[string]string{"1.tif": "b", "2.tif": "c", "3.tif": "d", "4.tif": "e"}},
		{"out/", "", map[string]string{"a.npy": "bc", "b.tif": "d", "scan.001.tif": "e"}},
		{"out/", ".png", map[string]string{"a-0001.png": "b", "a-0002.png": "c", "b.png": "d", "scan.001.png": "e"}},
	} {
		t.Chdir(t.TempDir())
		dots(t, "in/a.npy", "abc")
		put(t, "in/b.pgm", "P5 1 1 255\nd")
		dots(t, "in/scan.001", "e")
		out, err := fill(t, c.name, media.OutputOptions{Ending: c.ending}, media.InputOptions{First: 1}, "in")
		must(t, err)
		if early := tree(t, "out"); slices.ContainsFunc(early, func(path string) bool { return path[0] != '.' }) {
			t.Errorf("%s: before the commit there is %v", c.name, early)
		}
		must(t, out.Commit())
		var foretold []string
		for path := range out.Files() {
			foretold = append(foretold, filepath.Base(path))
		}
		if got, want := tree(t, "out"), slices.Sorted(maps.Keys(c.want)); !slices.Equal(got, want) || !slices.Equal(foretold, want) {
			t.Errorf("%s: foretold %v and wrote %v, want %v", c.name, foretold, got, want)
		}
		for name, want := range c.want {
			expect(t, want, media.InputOptions{}, "out/"+name)
		}
	}
}

func TestOutputsThatAreRefusedAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	dots(t, "a/x.npy", "ab")
	dots(t, "b/x.npy", "c")
	put(t, "old/2.png", "earlier")
	must(t, os.Mkdir("folder.tif", 0o777))
	must(t, os.Link("b/x.npy", "alias.npy"))
	before := tree(t, ".")
	for _, c := range []struct {
		name   string
		kind   error
		phrase string
	}{
		{"new/", fs.ErrInvalid, "would both be written"},
		{"new/x.png", imageio.ErrUnsupported, "there are 3"},
		{"new/x.gif", pixlane.ErrInvalid, "x.gif"},
		{"old/%d.png", fs.ErrExist, "2.png"},
		{"folder.tif", fs.ErrInvalid, "is a folder"},
		{"alias.npy", fs.ErrPermission, "also an input"},
		{"a/", fs.ErrPermission, "also an input"},
	} {
		out, err := fill(t, c.name, media.OutputOptions{}, media.InputOptions{}, "a", "b")
		if wantError(t, err, c.kind, c.phrase); out != nil || !slices.Equal(tree(t, "."), before) {
			t.Errorf("%s was begun", c.name)
		}
	}
	_, err := fill(t, "b/x.npy", media.OutputOptions{Force: true}, media.InputOptions{End: 1}, "a", "b")
	wantError(t, err, fs.ErrPermission, "also an input") // though none of its frames is read
}

func TestCloseLeavesEverythingAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	dots(t, "in.npy", "abc")
	dots(t, "0.tif", "z")
	before := tree(t, ".")
	for _, name := range []string{"0.tif", "%d.tif", "new/deep/%d.png", "new/"} {
		out, err := fill(t, name, media.OutputOptions{Force: true}, media.InputOptions{}, "in.npy")
		must(t, err)
		must(t, out.Close())
		wantError(t, out.Commit(), fs.ErrClosed, "")
		if got := tree(t, "."); !slices.Equal(got, before) {
			t.Errorf("%s left %v", name, got)
		}
		expect(t, "z", media.InputOptions{}, "0.tif")
	}
}

func TestFileThatAppearsMeanwhileIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	dots(t, "in.npy", "a")
	out, err := fill(t, "out.tif", media.OutputOptions{}, media.InputOptions{}, "in.npy")
	must(t, err)
	dots(t, "out.tif", "z")
	wantError(t, out.Commit(), fs.ErrExist, "out.tif")
	expect(t, "z", media.InputOptions{}, "out.tif")
}

func TestReplacingKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and permissions are Unix's")
	}
	t.Chdir(t.TempDir())
	dots(t, "in.npy", "a")
	put(t, "far/old.tif", "earlier")
	must(t, os.Chmod("far/old.tif", 0o600))
	must(t, os.Symlink("far/old.tif", "link.tif"))
	out, err := fill(t, "link.tif", media.OutputOptions{Force: true}, media.InputOptions{}, "in.npy")
	must(t, err)
	must(t, out.Commit())
	expect(t, "a", media.InputOptions{}, "far/old.tif")
	if info, err := os.Stat("far/old.tif"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions were lost: %v, %v", info, err)
	}
}

func TestLiveFramesAppearOneByOne(t *testing.T) {
	t.Chdir(t.TempDir())
	out, err := fill(t, "out/%d.png", media.OutputOptions{}, media.InputOptions{Raw: dot, Stdin: strings.NewReader("abc")}, "-")
	must(t, err)
	must(t, out.Close())
	expect(t, "abc", media.InputOptions{}, "out")
}

func TestCloseKeepsLiveFramesAndEarlierFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	record := func(frames string) *media.Output {
		out, err := fill(t, "out.tif", media.OutputOptions{Force: true}, media.InputOptions{Raw: dot, Stdin: strings.NewReader(frames)}, "-")
		must(t, err)
		return out
	}
	must(t, record("abc").Close())
	if err := record("de").Close(); err == nil || !strings.HasSuffix(err.Error(), "kept in out.live.tif") {
		t.Errorf("got the error %v, want one that says where the frames are", err)
	}
	expect(t, "abcde", media.InputOptions{}, "out.tif", "out.live.tif")
	must(t, record("f").Commit())
	expect(t, "fde", media.InputOptions{}, "out.tif", "out.live.tif")
}

func TestFinishReplacesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	dots(t, "in.npy", "a")
	dots(t, "out.tif", "z")
	out, err := fill(t, "out.tif", media.OutputOptions{Force: true}, media.InputOptions{}, "in.npy")
	must(t, err)
	must(t, out.Finish())
	wantError(t, out.Write(pixel.Wrap([]byte{0}, 1, 1, pixel.Gray), nil), fs.ErrClosed, "")
	expect(t, "z", media.InputOptions{}, "out.tif")
	must(t, out.Commit())
	expect(t, "a", media.InputOptions{}, "out.tif")
}

func TestFramesOfTheCallersOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	var stdout bytes.Buffer
	for _, name := range []string{"out/%d.png", "-"} {
		out, err := media.Create(name, media.OutputOptions{Stdout: &stdout})
		must(t, err)
		reused := pixel.Wrap([]byte{0}, 1, 1, pixel.Gray)
		for _, reused.Pix[0] = range []byte("abcdefghijkl") {
			must(t, out.Write(reused, nil))
		}
		must(t, out.Commit())
	}
	expect(t, "abcdefghijkl", media.InputOptions{}, "out")
	if stdout.String() != "abcdefghijkl" {
		t.Errorf("stdout has %q", &stdout)
	}
}

func TestPixelSizeIsCarriedOver(t *testing.T) {
	if _, err := exec.LookPath("tiffset"); err != nil {
		t.Skip("libtiff's tools are not installed")
	}
	tool := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput()
		must(t, err)
		return string(out)
	}
	t.Chdir(t.TempDir())
	must(t, imageio.WriteFile("in.tif", pixel.Wrap([]byte{1}, 1, 1, pixel.Gray)))
	tool("tiffset", "-s", "282", "1234", "in.tif")
	tool("tiffset", "-s", "283", "567", "in.tif")
	for name, path := range map[string]string{"one.tif": "one.tif", "out/": "out/in.tif", "%d.tif": "0.tif"} {
		out, err := fill(t, name, media.OutputOptions{}, media.InputOptions{}, "in.tif")
		must(t, err)
		must(t, out.Commit())
		if info := tool("tiffinfo", path); !strings.Contains(info, "Resolution: 1234, 567") {
			t.Errorf("%s: %s", path, info)
		}
	}
}
