// Package wine gives a test a Windows of its own, in which Go programs run.
package wine

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

// Compiler is the C compiler for Windows.
const Compiler = "x86_64-w64-mingw32-gcc"

//go:embed testdata/bcryptprimitives.c
var bcryptPrimitives []byte

// A Prefix is an installation of Wine.
type Prefix struct {
	// Env is what the program wine needs in its environment to use it.
	Env []string
	// System32 is the folder of its libraries.
	System32 string
}

// Start makes a prefix that lasts until the test ends, on an X display or "" for none. Without Wine it skips the test.
func Start(t *testing.T, display string) Prefix {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine needs an x86-64 processor")
	}
	for _, program := range []string{"go", Compiler, "wine", "wineserver"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	dir := t.TempDir()
	p := Prefix{
		Env:      []string{"WINEPREFIX=" + dir, "DISPLAY=" + display, "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe="},
		System32: filepath.Join(dir, "drive_c/windows/system32"),
	}
	t.Cleanup(func() { run(t, p.Env, "wineserver", "--wait") })
	// Now and then Wine leaves a new prefix empty, before anything of ours has run.
	if _, err := try(p.Env, "wine", "wineboot"); err != nil {
		run(t, p.Env, "wineserver", "--wait")
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			t.Fatal(err)
		}
		run(t, p.Env, "wine", "wineboot")
	}
	shim := filepath.Join(p.System32, "bcryptprimitives")
	if _, err := os.Stat(shim + ".dll"); err != nil {
		if err := os.WriteFile(shim+".c", bcryptPrimitives, 0o644); err != nil {
			t.Fatal(err)
		}
		run(t, nil, Compiler, "-shared", "-o", shim+".dll", shim+".c", "-ladvapi32")
	}
	return p
}

// Test builds the calling package's tests for Windows, runs those that match pattern, and returns what they printed.
// It ends the test if any fails.
func (p Prefix) Test(t *testing.T, pattern string, env ...string) string {
	t.Helper()
	_, _ = os.ReadDir(".") // go test notes this, and does not reuse a result once a file for Windows has changed
	program := filepath.Join(t.TempDir(), "tests.exe")
	run(t, []string{"GOOS=windows", "CGO_ENABLED=0"}, "go", "test", "-c", "-vet=off", "-o", program)
	return run(t, slices.Concat(p.Env, env), "wine", program, "-test.v", "-test.run="+pattern)
}

func run(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	output, err := try(env, program, args...)
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return output
}

func try(env []string, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	defer cancel()
	// A file, unlike a pipe, need not wait for the servers that Wine leaves running.
	log, err := os.CreateTemp("", "wine")
	if err != nil {
		return "", err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), log, log
	failure := cmd.Run()
	output, err := os.ReadFile(log.Name())
	return string(output), errors.Join(failure, err)
}
