package d3d11

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// Each check is a call that is an error unless the optimiser drops it. Unlike a static assertion, that can compare IIDs.
func TestDeclarationsAreTheSDKs(t *testing.T) {
	const compiler = "x86_64-w64-mingw32-gcc"
	if _, err := exec.LookPath(compiler); err != nil {
		t.Skipf("%s is not installed", compiler)
	}
	var program strings.Builder
	program.WriteString("#include <initguid.h>\n#include <d3d11_4.h>\n#include <stddef.h>\nvoid check(void) {\n")
	checks := 0
	expect := func(format string, args ...any) {
		checks++
		fmt.Fprintf(&program, "extern void wrong%d(void) __attribute__((error(%[2]q))); if (!(%[2]s)) wrong%[1]d();\n", checks, fmt.Sprintf(format, args...))
	}

	// Methods and constants are found in the source, so that none can be left out.
	source, err := os.ReadFile("sdk.go")
	if err != nil {
		t.Fatal(err)
	}
	for pattern, condition := range map[string]string{
		`Method\{"(\w+)", "(\w+)", (\d+)\}`: "offsetof(${1}Vtbl, $2) == 8 * $3",
		`= (\w+) +// (\w+)\n`:               "$2 == $1",
	} {
		re := regexp.MustCompile(pattern)
		found := re.FindAllString(string(source), -1)
		if len(found) < 10 {
			t.Errorf("found only %q", found)
		}
		for _, text := range found {
			expect("%s", re.ReplaceAllString(text, condition))
		}
	}
	for code, name := range resultNames {
		expect("(UINT)%s == %#x", name, uint32(code))
	}
	expect("S_FALSE == %d", uint32(sFalse))
	for format := range formats {
		expect("%v == %d", format, uint32(format))
	}
	for name, id := range map[string]GUID{
		Texture2D.Name: Texture2D.ID, dxgiResource.Name: dxgiResource.ID, multithread.Name: multithread.ID, "ID3D11Multithread": multithread.ID,
	} {
		expect("IID_%s.Data1 == %#x && IID_%[1]s.Data2 == %#[3]x && IID_%[1]s.Data3 == %#[4]x", name, id.Data1, id.Data2, id.Data3)
		for i, b := range id.Data4 {
			expect("IID_%s.Data4[%d] == %#x", name, i, b)
		}
	}
	for name, value := range map[string]any{
		"GUID": GUID{}, "D3D11_TEXTURE2D_DESC": TextureDesc{}, "DXGI_SAMPLE_DESC": TextureDesc{}.SampleDesc,
		"D3D11_BOX": box{}, "D3D11_MAPPED_SUBRESOURCE": mappedSubresource{},
	} {
		expect("sizeof(%s) == %d", name, reflect.TypeOf(value).Size())
		for field := range reflect.TypeOf(value).Fields() {
			expect("offsetof(%s, %s) == %d && sizeof(((%[1]s*)0)->%[2]s) == %[4]d", name, field.Name, field.Offset, field.Type.Size())
		}
	}

	cmd := exec.Command(compiler, "-O1", "-x", "c", "-S", "-o", "-", "-")
	cmd.Stdin = strings.NewReader(program.String() + "}\n")
	var complaints strings.Builder
	if cmd.Stderr = &complaints; cmd.Run() != nil {
		t.Error(&complaints)
	}
}

func TestErrorNamesTheCall(t *testing.T) {
	err := within(&Error{"ID3D11Device::CreateTexture2D", ErrDeviceRemoved}, "%dx%d", 4, 3)
	const want = "ID3D11Device::CreateTexture2D(4x3) failed with DXGI_ERROR_DEVICE_REMOVED (0x887A0005)"
	if err.Error() != want || !errors.Is(err, ErrDeviceRemoved) {
		t.Errorf("the error is %q, want %q", err, want)
	}
}
