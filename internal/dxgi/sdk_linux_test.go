package dxgi

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/internal/d3d11"
)

const includes = `#define _WIN32_WINNT 0x0A00
#include <windows.h>
#include <initguid.h>
#include <stddef.h>
#include <dxgi1_2.h>
#include <d3d11.h>
`

func mingw(t *testing.T, flag, source string) string {
	t.Helper()
	const compiler = "x86_64-w64-mingw32-gcc"
	if _, err := exec.LookPath(compiler); err != nil {
		t.Skipf("%s is not installed", compiler)
	}
	cmd := exec.Command(compiler, flag, "-xc", "-")
	cmd.Stdin = strings.NewReader(includes + source)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

// TestDeclarations reads the sources themselves, so that nothing declared there goes unchecked.
func TestDeclarations(t *testing.T) {
	var source []byte
	for _, name := range []string{"sdk.go", "sdk_windows.go"} {
		content, err := os.ReadFile(name)
		check(err)
		source = append(source, content...)
	}
	find := func(pattern, each string) [][]string {
		found := regexp.MustCompile(pattern).FindAllStringSubmatch(string(source), -1)
		if want := len(regexp.MustCompile(each).FindAll(source, -1)); len(found) != want || want == 0 {
			t.Fatalf("%s matches %d of %d declarations", pattern, len(found), want)
		}
		return found
	}
	var c strings.Builder
	equal := func(expression string, value any) {
		fmt.Fprintf(&c, "_Static_assert(%s == %v, %q);\n", expression, value, expression)
	}

	for _, m := range find(`= method\("(\w+)", "(\w+)", (\d+)\)`, `= method\(`) {
		equal(fmt.Sprintf("offsetof(%sVtbl, %s) / sizeof(void *)", m[1], m[2]), m[3])
	}
	for _, m := range find(`= (-?\w+) +// ([A-Z]\w+)`, `= -?\d`) {
		equal("(int)(INT_PTR)"+m[2], "(int)"+m[1])
	}

	types := map[string]reflect.Type{}
	for _, v := range []any{adapterDesc{}, outputDesc{}, duplicationDesc{}, frameInfo{}, shapeInfo{}, bufferDesc{}, viewport{}} {
		types[reflect.TypeOf(v).Name()] = reflect.TypeOf(v)
	}
	// Where Go's style spells a name differently.
	spell := strings.NewReplacer("VendorID", "VendorId", "DeviceID", "DeviceId", "SubSysID", "SubSysId",
		".Left", ".left", ".Top", ".top", ".Right", ".right", ".Bottom", ".bottom", ".X", ".x", ".Y", ".y")
	var fields func(name, path string, offset uintptr, s reflect.Type)
	fields = func(name, path string, offset uintptr, s reflect.Type) {
		for f := range s.Fields() {
			member := spell.Replace(path + f.Name)
			equal(fmt.Sprintf("offsetof(%s, %s)", name, member), offset+f.Offset)
			equal(fmt.Sprintf("sizeof(((%s *)0)->%s)", name, member), f.Type.Size())
			if f.Type.Kind() == reflect.Struct {
				fields(name, member+".", offset+f.Offset, f.Type)
			}
		}
	}
	for _, m := range find(`// (\w+) is (\w+)\.\ntype`, `\ntype `) {
		equal("sizeof("+m[2]+")", types[m[1]].Size())
		fields(m[2], "", 0, types[m[1]])
	}
	mingw(t, "-fsyntax-only", c.String())

	interfaces, headers := []*d3d11.Interface{factory1, output1}, mingw(t, "-E", "")
	if declared := strings.Count(string(source), "d3d11.Interface{"); declared != len(interfaces) {
		t.Errorf("%d of %d interfaces are checked", len(interfaces), declared)
	}
	for _, i := range interfaces {
		var got []uint32
		for _, word := range regexp.MustCompile(`0x\w+`).FindAllString(regexp.MustCompile(`IID_`+i.Name+` =[^;]*`).FindString(headers), -1) {
			n, err := strconv.ParseUint(word, 0, 32)
			check(err)
			got = append(got, uint32(n))
		}
		if len(got) != 11 || fmt.Sprint(i.ID) != fmt.Sprintf("{%d %d %d %v}", got[0], got[1], got[2], got[3:]) {
			t.Errorf("the ID of %s is %x, but the header has %x", i.Name, i.ID, got)
		}
	}
}
