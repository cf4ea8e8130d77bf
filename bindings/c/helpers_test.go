//go:build linux

// Package c_test builds the C library and runs C programs against it.
package c_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

// run returns what a program printed, and ends the test if it fails or hangs.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	// A file, unlike a pipe, need not wait for the servers that Wine leaves running.
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), env...), log, log
	err = cmd.Run()
	output := read(t, log.Name())
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return output
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// A system is a built library, and the means to make and run programs for it.
type system struct {
	dir, library  string
	compiler, exe string
	flags, env    []string
	launcher      string // the program that runs the others, if any
}

// build runs build.sh. It first looks at the sources, so that go test does not reuse a result after one has changed.
func build(t *testing.T, args ...string) (dir string) {
	t.Helper()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if slices.Contains([]string{".go", ".s", ".c", ".cc", ".cu", ".h", ".ptx", ".sh", ".map"}, filepath.Ext(path)) {
			_, _ = os.Stat(path) // go test notes the call
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	run(t, "", nil, "sh", append([]string{"build.sh", dir}, args...)...)
	return dir
}

// compile makes a program of C files, linked with the library unless it loads that itself.
func (s system) compile(t *testing.T, linked bool, sources ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "host"+s.exe)
	args := slices.Concat([]string{"-O1", "-Wall", "-Wextra", "-Werror", "-I" + s.dir, "-o", program}, sources)
	if linked {
		args = append(args, "-L"+s.dir, "-lpixlane")
	}
	run(t, "", nil, s.compiler, append(args, s.flags...)...)
	return program
}

func (s system) run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if s.launcher != "" {
		program, args = s.launcher, append([]string{program}, args...)
	}
	return run(t, dir, s.env, program, args...)
}
