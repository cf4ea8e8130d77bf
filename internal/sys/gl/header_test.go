package gl

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestConstantsAreTheHeaders(t *testing.T) {
	defined := map[string]string{}
	for _, path := range []string{"/usr/include/GL/gl.h", "/usr/include/GL/glcorearb.h"} {
		header, err := os.ReadFile(path)
		if err != nil {
			t.Skip("OpenGL's headers are missing: install libgl-dev")
		}
		for _, m := range regexp.MustCompile(`#define (GL_\w+)\s+(0x\w+)`).FindAllStringSubmatch(string(header), -1) {
			defined[strings.ReplaceAll(m[1], "_", "")] = m[2]
		}
	}
	check := func(name string, got uint64) {
		if want, err := strconv.ParseUint(defined[strings.ToUpper(strings.ReplaceAll(name, "_", ""))], 0, 32); err != nil || got != want {
			t.Errorf("%s is %#x, want %#x (%v)", name, got, want, err)
		}
	}
	source, err := os.ReadFile("enums.go")
	constants := regexp.MustCompile(`(\w+) += (\w+)`).FindAllStringSubmatch(string(source), -1)
	if len(constants) == 0 {
		t.Fatalf("found no constants: %v", err)
	}
	for _, m := range constants {
		value, _ := strconv.ParseUint(m[2], 0, 32)
		check(m[1], value)
	}
	for internal, f := range formats {
		check(f.name, uint64(internal))
	}
}
