package nvenc

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane/internal/testkit/wine"
)

// A system builds and runs programs for one ABI.
type system struct {
	compiler, exe string
	launcher      string // the program that runs the others, if any
	env           []string
}

func TestHeader(t *testing.T) {
	s := system{compiler: "cc"}
	s.need(t)
	s.checkHeader(t)
}

func TestDoubleOnEmulatedCUDA(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := system{compiler: "cc", env: []string{"LD_LIBRARY_PATH=" + dir, doubleVariable + "=cuda"}}
	s.need(t, "clang-19")
	s.run(t, "sh", "../../cuda/testdata/emulator/build.sh", dir)
	s.buildDouble(t, filepath.Join(dir, libraryName.Linux))
	self, err := os.Executable()
	must(t, err)
	s.testDouble(t, self)
}

func TestDoubleOnARM(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := system{compiler: "aarch64-linux-gnu-gcc", launcher: "qemu-aarch64", env: []string{
		"GOARCH=arm64", "QEMU_LD_PREFIX=/usr/aarch64-linux-gnu", "LD_LIBRARY_PATH=" + dir, doubleVariable + "=host",
	}}
	s.need(t, "go", s.launcher)
	s.checkHeader(t)
	s.buildDouble(t, filepath.Join(dir, libraryName.Linux))
	s.testDouble(t, s.buildTests(t))
}

func TestDoubleUnderWine(t *testing.T) {
	t.Parallel()
	prefix := wine.Start(t, "")
	s := system{compiler: wine.Compiler, exe: ".exe", launcher: "wine", env: append(prefix.Env, "GOOS=windows", doubleVariable+"=host")}
	s.need(t)
	s.checkHeader(t)
	s.buildDouble(t, filepath.Join(prefix.System32, libraryName.Windows))
	s.testDouble(t, s.buildTests(t))
}

const headers = "/usr/include/ffnvcodec"

// need skips the test unless the header, the compiler and some more programs are there.
func (s system) need(t *testing.T, programs ...string) {
	t.Helper()
	if _, err := os.Stat(headers); err != nil {
		t.Skip("NVENC's header is missing: install libffmpeg-nvenc-dev")
	}
	for _, program := range append(programs, s.compiler) {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

// run returns what a program printed, and ends the test if it fails or hangs.
func (s system) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	// A file, unlike a pipe, need not wait for the servers that Wine leaves running.
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(append(os.Environ(), "CGO_ENABLED=0"), s.env...), log, log
	failure := cmd.Run()
	output, err := os.ReadFile(log.Name())
	must(t, err)
	if failure != nil {
		t.Fatalf("%s: %v\n%s", cmd, failure, output)
	}
	return string(output)
}

func (s system) launch(t *testing.T, program string, args ...string) string {
	t.Helper()
	if s.launcher == "" {
		return s.run(t, program, args...)
	}
	return s.run(t, s.launcher, append([]string{program}, args...)...)
}

func (s system) compile(t *testing.T, output, source string, flags ...string) {
	t.Helper()
	s.run(t, s.compiler, append([]string{"-Wall", "-Wextra", "-Werror", "-I" + headers, "-o", output, source}, flags...)...)
}

func (s system) checkHeader(t *testing.T) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "check")
	must(t, os.WriteFile(program+".c", []byte(headerCheck()), 0o644))
	s.compile(t, program+s.exe, program+".c")
	s.launch(t, program+s.exe)
}

func (s system) buildDouble(t *testing.T, library string) {
	t.Helper()
	const source = "testdata/double.c"
	_, err := os.Stat(source) // go test notes this, and does not reuse a result once the file has changed
	must(t, err)
	s.compile(t, library, source, "-shared", "-fPIC")
}

func (s system) buildTests(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "tests"+s.exe)
	s.run(t, "go", "test", "-c", "-vet=off", "-o", program)
	return program
}

func (s system) testDouble(t *testing.T, tests string) {
	t.Helper()
	output := s.launch(t, tests, "-test.run=^TestAgainstDouble$", "-test.v")
	if !strings.Contains(output, "--- PASS: TestAgainstDouble ") {
		t.Fatalf("the tests did not run:\n%s", output)
	}
	t.Log(output)
}
