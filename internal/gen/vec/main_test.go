package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Package internal/cpu/vec/probe tests the code that is generated.
func TestRefusals(t *testing.T) {
	if _, err := exec.LookPath("clang-19"); err != nil {
		t.Skip("clang-19 is not installed")
	}
	header, err := filepath.Abs("../../cpu/vec/src/vec.h")
	if err != nil {
		t.Fatal(err)
	}
	const args = "struct A { u8 *p; long n; };\n"
	for want, source := range map[string]string{
		"it needs memcpy":      args + "KERNEL(k, A) { __builtin_memcpy(a->p, a->p + a->n, a->n); }",
		"not a plain constant": args + "static long calls; KERNEL(k, A) { *a->p = calls++; }",
		"no fixed size":        args + "KERNEL(k, A) { volatile u8 b[a->n]; b[1] = 1; *a->p = b[0]; }",
		"neither INLINE":       args + "void k(const struct A *a) { *a->p = 1; }",
		"where Go would":       "struct A { u8 *p; f32v v; }; KERNEL(k, A) { store(a->p, a->v); }",
		"other kernels":        "struct A { u8 *p, b[WIDTH]; }; KERNEL(k, A) { *a->p = 1; }",
	} {
		t.Run(want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.Mkdir("src", 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile("src/k.c", fmt.Appendf(nil, "#include %q\n%s\n", header, source), 0o644); err != nil {
				t.Fatal(err)
			}
			if err := generate(map[string][]byte{}, "vec", "k"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
