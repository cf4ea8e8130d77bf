//go:build linux

// Package bindings_test builds the C library, and runs the tests and examples of the Python and .NET bindings on it.
package bindings_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pixlane/pixlane/internal/testkit/gigetest"
	"github.com/pixlane/pixlane/internal/testkit/pagetest"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
)

func TestBindings(t *testing.T) {
	need(t, "go", "version")
	need(t, "gcc", "--version")
	watchSources(t)
	library := t.TempDir()
	run(t, "sh", "c/build.sh", library)
	t.Setenv("PIXLANE_LIBRARY", filepath.Join(library, "libpixlane.so"))
	if _, err := exec.LookPath("Xvfb"); err == nil {
		t.Setenv("DISPLAY", xvfb.Start(t, "320x240x24", "-wr").Display)
		t.Setenv("PIXLANE_TEST_XVFB", "1")
	}

	t.Run("Python", testPython)
	t.Run("DotNet", testDotNet)
	t.Run("DotNetFramework", func(t *testing.T) { testFramework(t, library) })
}

// TestManualsShowTestedExamples holds the programs in the manuals to the files that tests run.
func TestManualsShowTestedExamples(t *testing.T) {
	for example, manual := range map[string]string{
		"c/examples/inspect.c": "c.md", "python/examples/belt.py": "python.md", "python/examples/scan.py": "python.md",
		"dotnet/Belt/Program.cs": "dotnet.md", "dotnet/Station/Program.cs": "station.md",
	} {
		page, pageErr := os.ReadFile("../docs/" + manual)
		program, programErr := os.ReadFile(example)
		if err := errors.Join(pageErr, programErr); err != nil {
			t.Fatal(err)
		}
		if !bytes.Contains(page, program) {
			t.Errorf("docs/%s does not show %s as it is now", manual, example)
		}
	}
}

func testPython(t *testing.T) {
	need(t, "python3", "-c", "import numpy")
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	t.Run("example", func(t *testing.T) {
		t.Setenv("PYTHONPATH", "python/src")
		expect(t, run(t, "python3", "python/examples/inspection.py"),
			"varies by 0.3%, down from 9.1%", "part at 20,40 is turned by 0 ", "part at 300,40 is turned by 90 ", "part at 580,40 is turned by -90 ")
		expect(t, run(t, "python3", "python/examples/belt.py"),
			"plate 0 has screws at [40, 200] and passes", "plate 1 has screws at [60] and fails ['screws.count']", "plate 2 has screws at [50, 210] and passes")
	})
	t.Run("tests", func(t *testing.T) {
		need(t, "python3", "-c", "import pytest")
		gigetest.Offer(t)
		t.Log(run(t, "python3", "-m", "pytest", "-q", "-p", "no:cacheprovider", "python"))
	})
}

func testDotNet(t *testing.T) {
	t.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_NOLOGO", "1")
	need(t, "dotnet", "--version")
	out := t.TempDir()
	build := func(t *testing.T, verb, project string, more ...string) string {
		run(t, "dotnet", append([]string{verb, "dotnet/" + project, "-c", "Release", "--artifacts-path", out, "--disable-build-servers"}, more...)...)
		return filepath.Join(out, "bin", project, "release", project+".dll")
	}
	t.Run("example", func(t *testing.T) {
		expect(t, run(t, "dotnet", build(t, "build", "Example")),
			"match at 200,60 scores 1.000", "match at 40,150 scores 1.000", "288x208 score map", "peaks at 200,60",
			"match around 136.0,116.0 is turned by 90 degrees")
	})
	t.Run("pipeline example", func(t *testing.T) {
		belt := build(t, "build", "Belt")
		t.Chdir(t.TempDir())
		expect(t, run(t, "dotnet", belt),
			"plate 0 has screws at 40, 200 and passes", "plate 1 has screws at 60 and fails screws.count", "plate 2 has screws at 50, 210 and passes")
	})
	t.Run("station example", func(t *testing.T) {
		station, commands := build(t, "build", "Station"), t.TempDir()
		run(t, "go", "build", "-o", commands, "../cmd/pixlane")
		pagetest.Follow(t, "../docs/station.md", commands)
		if err := os.RemoveAll("failed"); err != nil {
			t.Fatal(err)
		}
		expect(t, run(t, "dotnet", station), "frame 0 fails bore.diameter_mm, defects.per_part; its widest bore is 3.7 mm", "frame 7 passes; its widest bore is 3.4 mm")
		for pattern, want := range map[string]int{"failed/*.tif": 7, "failed/overlays/*.png": 7, "shown-*.png": 12} {
			if found, _ := filepath.Glob(pattern); len(found) != want {
				t.Errorf("%s is %v, want %d files", pattern, found, want)
			}
		}
		run(t, "pixlane", "run", "raw.tif", "--step", "blur sigma=40", "-o", "empty.tif")
		if err := os.Rename("empty.tif", "raw.tif"); err != nil {
			t.Fatal(err)
		}
		expect(t, run(t, "dotnet", station), "frame 11 fails gear.count", "; it shows no bore")
	})
	t.Run("tests", func(t *testing.T) {
		tests := build(t, "build", "Tests")
		gigetest.Offer(t)
		t.Log(run(t, "dotnet", tests))
	})
	t.Run("package", func(t *testing.T) {
		const library = "runtimes/linux-x64/native/libpixlane.so"
		extra := t.TempDir()
		if err := os.CopyFS(extra, fstest.MapFS{library: {}}); err != nil {
			t.Fatal(err)
		}
		build(t, "pack", "Pixlane", "-p:ExtraFiles="+extra)
		found, _ := filepath.Glob(filepath.Join(out, "package", "release", "Pixlane.*.nupkg"))
		if len(found) != 1 {
			t.Fatalf("got the packages %v, want one", found)
		}
		packed, err := zip.OpenReader(found[0])
		if err != nil {
			t.Fatal(err)
		}
		defer packed.Close()
		if _, err := fs.Stat(packed, library); err != nil {
			t.Error(err)
		}
	})
	t.Run("reference", func(t *testing.T) {
		app := t.TempDir()
		run(t, "dotnet", "new", "console", "--no-restore", "--no-update-check", "-n", "App", "-o", app)
		expect(t, run(t, "dotnet", "add", app, "reference", "dotnet/Pixlane/Pixlane.csproj"), "Pixlane.csproj")
	})
}

func testFramework(t *testing.T, library string) {
	need(t, "mcs", "--version")
	// Mono finds the library beside the program.
	program := filepath.Join(library, "Framework.exe")
	run(t, "mcs", "-langversion:5", "-warnaserror", "-out:"+program, "dotnet/Framework/Program.cs", "dotnet/Pixlane/Native.cs")
	need(t, "mono", "--version")
	expect(t, run(t, "mono", program), "red 33, green 22, blue 11", "green averages 11, and stats.max fails")
}

// need skips the test unless a command works.
func need(t *testing.T, program string, args ...string) {
	t.Helper()
	if err := exec.Command(program, args...).Run(); err != nil {
		t.Skipf("needs %s %q to work: %v", program, args, err)
	}
}

// run returns what a program printed, and ends the test if it fails or hangs.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = 10 * time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func expect(t *testing.T, output string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			t.Errorf("%q is not in the output:\n%s", phrase, output)
		}
	}
}

// watchSources lists the module's folders, since go test reuses a result until something that the test itself opened changes.
func watchSources(t *testing.T) {
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
