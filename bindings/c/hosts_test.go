//go:build linux

package c_test

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestLinux(t *testing.T) {
	need(t, "go", "gcc")
	dir := build(t)
	s := system{
		dir: dir, library: filepath.Join(dir, "libpixlane.so"), compiler: "gcc",
		flags: []string{"-lm", "-ldl", "-pthread", "-Wl,-rpath," + dir},
		env:   []string{"PIXLANE_DEVICE=" + cmp.Or(os.Getenv("PIXLANE_DEVICE"), "cpu")},
	}
	t.Run("exports", func(t *testing.T) {
		need(t, "nm")
		checkExports(t, strings.Fields(run(t, "", nil, "nm", "-D", "--defined-only", "--format=just-symbols", s.library)))
	})
	t.Run("process", func(t *testing.T) { s.run(t, "", s.compile(t, false, "test/process.c"), s.library) })
	t.Run("speed compiles", func(t *testing.T) { s.compile(t, true, "test/speed.c") })
	s.testHosts(t)

	t.Run("emulated GPU", func(t *testing.T) {
		need(t, cmp.Or(os.Getenv("CLANG"), "clang-19"))
		driver := t.TempDir()
		run(t, "", nil, "sh", "../../internal/cuda/testdata/emulator/build.sh", driver)
		s.env = []string{"PIXLANE_DEVICE=cuda", "LD_LIBRARY_PATH=" + driver}
		s.testHosts(t)

		host := s.compile(t, true, "test/cuda.c", "test/emulated.c", filepath.Join(driver, "libcuda.so.1"))
		scenarios := strings.Fields(s.run(t, "", host))
		if len(scenarios) == 0 {
			t.Error("there are no scenarios")
		}
		for _, scenario := range scenarios {
			t.Run(scenario, func(t *testing.T) { s.run(t, "", host, scenario) })
		}
		t.Run("labview on a GPU that cannot pin", func(t *testing.T) {
			s.env = append(s.env, "EMULATED_CAPABILITY=53")
			s.testLabVIEW(t)
		})
	})
}

func TestWindowsUnderWine(t *testing.T) {
	const mingw = "x86_64-w64-mingw32-"
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine needs an x86-64 processor")
	}
	need(t, "go", mingw+"gcc", "wine", "wineserver")
	dir, prefix := build(t, "windows"), t.TempDir()
	s := system{
		dir: dir, library: "pixlane.dll", compiler: mingw + "gcc", exe: ".exe", launcher: "wine",
		env: []string{"PIXLANE_DEVICE=cpu", "WINEPREFIX=" + prefix, "WINEPATH=" + dir, "WINEDEBUG=-all", "DISPLAY=", "LC_ALL=C.UTF-8",
			"WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe="},
	}
	t.Run("exports", func(t *testing.T) {
		// Go insists on exporting its own side of each function too.
		var exports []string
		for _, word := range strings.Fields(run(t, "", nil, mingw+"objdump", "-p", filepath.Join(dir, s.library))) {
			if strings.HasPrefix(word, "pxl_") {
				exports = append(exports, word)
			}
		}
		checkExports(t, exports)
	})

	s.run(t, "", "wineboot")
	defer run(t, "", s.env, "wineserver", "--wait")
	shim := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(shim); err != nil {
		run(t, "", nil, s.compiler, "-shared", "-o", shim, "test/bcryptprimitives.c", "-ladvapi32")
	}
	s.testHosts(t)
}

func (s system) testHosts(t *testing.T) {
	for _, host := range []string{"functions", "misuse", "threads"} {
		t.Run(host, func(t *testing.T) { s.run(t, t.TempDir(), s.compile(t, true, "test/"+host+".c")) })
	}
	t.Run("labview", s.testLabVIEW)
	t.Run("examples", s.testExamples)
}

func (s system) testLabVIEW(t *testing.T) {
	s.run(t, "", s.compile(t, false, "../labview/host.c"), s.library)
}
