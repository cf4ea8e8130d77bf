package dxgi

import (
	_ "embed"
	"fmt"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/pixlane/pixlane/internal/sys/d3d11"
)

//go:embed paint.hlsl
var shaderSource string

var compile = windows.NewLazySystemDLL("d3dcompiler_47.dll").NewProc("D3DCompile")

// newShader compiles a function of paint.hlsl, and gives it to one of the device's methods for making shaders.
func newShader(device *d3d11.Object, create d3d11.Method, function, profile string) (shader *d3d11.Object, err error) {
	if err := compile.Find(); err != nil {
		return nil, fmt.Errorf("d3dcompiler_47.dll, which is a part of Windows 10, cannot be loaded: %w", err)
	}
	var code, messages *d3d11.Object
	result, _, _ := compile.Call(uintptr(unsafe.Pointer(unsafe.StringData(shaderSource))), uintptr(len(shaderSource)), 0, 0, 0,
		uintptr(unsafe.Pointer(unsafe.StringData(function+"\x00"))), uintptr(unsafe.Pointer(unsafe.StringData(profile+"\x00"))),
		0, 0, uintptr(unsafe.Pointer(&code)), uintptr(unsafe.Pointer(&messages)))
	defer code.Release()
	defer messages.Release()
	if failure := d3d11.HRESULT(result); failure != 0 {
		return nil, fmt.Errorf("D3DCompile(%s) failed with %s: %s", function, failure.Error(), text(messages))
	}
	if err := create.Call(device, getBufferPointer.Do(code), getBufferSize.Do(code), 0, uintptr(unsafe.Pointer(&shader))); err != nil {
		return nil, fmt.Errorf("shaders of Direct3D 10 are needed on the monitor's GPU: %w", err)
	}
	return shader, nil
}

func text(blob *d3d11.Object) string {
	if blob == nil {
		return "no reason given"
	}
	address := getBufferPointer.Do(blob)
	return strings.TrimSpace(windows.BytePtrToString(*(**byte)(unsafe.Pointer(&address))))
}
