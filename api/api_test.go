// Package api holds the record of what programs may rely on, a line for each thing, and the test that keeps it true.
package api

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var add = flag.Bool("add", false, "add what is new to the record")

func TestNothingIsRemovedOrChanged(t *testing.T) {
	for file, list := range map[string]func(*testing.T) []string{
		"go.txt": goAPI, "c.txt": cAPI, "python.txt": pythonAPI, "dotnet.txt": dotnetAPI, "flags.txt": flags,
	} {
		t.Run(file, func(t *testing.T) {
			recorded, present := strings.FieldsFunc(read(t, file), func(r rune) bool { return r == '\n' }), list(t)
			for _, line := range recorded {
				if !slices.ContainsFunc(present, func(now string) bool { return now == line || hasMoreChoices(now, line) }) {
					t.Errorf("programs rely on this, which is gone or has changed: %s", line)
				}
			}
			for _, line := range present {
				if !slices.Contains(recorded, line) && !*add {
					t.Errorf("this is new; if it is to be kept for good, record it with `go test ./api -add`: %s", line)
				}
			}
			if *add && !t.Failed() {
				present = append(present, recorded...)
				slices.Sort(present)
				must(t, os.WriteFile(file, []byte(strings.Join(slices.Compact(present), "\n")+"\n"), 0o666))
			}
		})
	}
}

// hasMoreChoices reports whether a Python parameter is as it was, but for more choices at the end of its Literal.
func hasMoreChoices(now, was string) bool {
	m := literalParameter.FindStringSubmatch(was)
	return m != nil && regexp.MustCompile(`^`+regexp.QuoteMeta(m[1])+`(, "\w+")+`+regexp.QuoteMeta(m[2])+`$`).MatchString(now)
}

var literalParameter = regexp.MustCompile(`^(\S+ takes \w+: Literal\[[^]]*)(\].*)$`)

// cAPI lists the header's types, constants and functions, and the names of options and properties in its comments.
// The tests in bindings/c hold the library's symbols to the header.
func cAPI(t *testing.T) (lines []string) {
	header := read(t, "../bindings/c/pixlane.h")
	for _, m := range regexp.MustCompile(`(?s)(?:/\*((?:[^*]|\*[^/])*)\*/\n)?(typedef [^;]*|int (pxl_\w+)\([^;]*);`).FindAllStringSubmatch(header, -1) {
		lines = append(lines, strings.Join(strings.Fields(m[2]), " "))
		for _, name := range regexp.MustCompile(`"[a-z_0-9]+"`).FindAllString(m[1], -1) {
			lines = append(lines, m[3]+" knows "+name)
		}
	}
	for _, m := range regexp.MustCompile(`(?m)^#define (PXL_\w+) (\d+)`).FindAllStringSubmatch(header, -1) {
		if m[1] == "PXL_VERSION" || strings.HasSuffix(m[1], "_COLUMNS") {
			m[2] = "rising"
		}
		lines = append(lines, "#define "+m[1]+" "+m[2])
	}
	return lines
}

// flags lists each verb's flags, and whether they take a value, as its help shows them.
func flags(t *testing.T) (lines []string) {
	command := filepath.Join(t.TempDir(), "pixlane.exe")
	output(t, "go", "build", "-o", command, "../cmd/pixlane")
	var list func(verb ...string)
	list = func(verb ...string) {
		name, help := strings.Join(append([]string{"pixlane"}, verb...), " "), output(t, command, append(verb, "--help")...)
		lines = append(lines, name)
		for _, m := range regexp.MustCompile(`(?m)^ {2,6}((?:-\w, )?--[\w-]+)( \S+)?  `).FindAllStringSubmatch(help, -1) {
			lines = append(lines, name+" "+m[1]+map[bool]string{true: " VALUE"}[m[2] != ""])
		}
		_, verbs, _ := strings.Cut(help, "Available Commands:\n")
		verbs, _, _ = strings.Cut(verbs, "\n\n")
		for line := range strings.Lines(verbs) {
			list(append(slices.Clip(verb), strings.Fields(line)[0])...)
		}
	}
	list()
	return lines
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	must(t, err)
	return string(out)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
