package texture_test

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/internal/testkit/wine"
	"github.com/pixlane/pixlane/internal/testkit/xvfb"
	"github.com/pixlane/pixlane/texture"
)

func TestDirect3DNeedsWindows(t *testing.T) {
	_, err := texture.Direct3D11(devicetest.Open(t, pixlane.Options{Device: "cpu"}), nil)
	checkError(t, err, pixlane.ErrUnavailable, "needs Windows")
}

func TestUnderWine(t *testing.T) {
	t.Parallel()
	output := wine.Start(t, xvfb.Start(t, "640x480x24").Display).Test(t, "^Test(Direct3D|OpenGL(Targets|State|Refusals|Close))")
	for _, name := range []string{"TestDirect3DFormats", "TestDirect3DBackBuffer", "TestOpenGLTargets/cpu"} {
		if !strings.Contains(output, "--- PASS: "+name+" ") {
			t.Errorf("%s did not run:\n%s", name, output)
		}
	}
}

// TestOnEmulatedCUDA runs the tests again, with Mesa's textures behind a driver that runs the kernels on the host.
func TestOnEmulatedCUDA(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath(cmp.Or(os.Getenv("CLANG"), "clang-19")); err != nil {
		t.Skipf("the emulated driver needs clang: %v", err)
	}
	newGLHost(t, pixlane.Options{Device: "cpu"}, defaultContext) // or skip
	driver := t.TempDir()
	if out, err := exec.Command("../internal/cuda/testdata/emulator/build.sh", driver).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// Mesa copies a view from the wrong level. No texture of Mesa's takes that route with a real driver.
	cmd := exec.Command(os.Args[0], "-test.short", "-test.v", "-test.skip=^Test(UnderWine|OnEmulatedCUDA|GLX|OpenGLView|Long.*)$")
	cmd.Env = append(os.Environ(), "LD_LIBRARY_PATH="+driver, "EMULATED_CAPABILITY=90", "PIXLANE_REQUIRE_CUDA=1")
	if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "--- SKIP") {
		t.Errorf("%v\n%s", err, out)
	}
}

// emulatedHost also returns a way to call the emulated driver's own functions.
func emulatedHost(t *testing.T) (glHost, func(string, ...uintptr) int) {
	if !emulated() {
		t.Skip("needs a driver that can be told to refuse: TestOnEmulatedCUDA runs it on one")
	}
	driver := library(t, "libcuda.so.1")
	return newGLHost(t, pixlane.Options{Device: "cuda"}, defaultContext),
		func(name string, args ...uintptr) int { return int(driver("emulator" + name).Call(args...)) }
}

func TestRegistersOnce(t *testing.T) {
	h, emulator := emulatedHost(t)
	for _, f := range []glFormat{rgba8, rgb8} {
		registrations, resources := emulator("Registrations"), emulator("Resources")
		tex := h.open(h.create(f, f.noise(9, 9), true))
		for range 3 {
			frameOf(t, tex)
		}
		must(t, tex.Close())
		if made, left := emulator("Registrations")-registrations, emulator("Resources")-resources; made != 1 || left != 0 {
			t.Errorf("%s: three frames made %d registrations, and Close left %d", f.name, made, left)
		}
	}
}

func TestFallsBackAndSaysWhy(t *testing.T) {
	h, emulator := emulatedHost(t)
	defer emulator("Graphics", 0)
	for graphics, want := range map[uintptr]struct {
		route  texture.Route
		reason string
	}{
		1: {texture.ReadBack, "the texture is on cuda:1, but the frames are on cuda:0"},
		2: {texture.ReadBack, "not on a GPU that CUDA can use"},
		3: {texture.Copied, "target=0xde1, flags=1) failed with CUDA_ERROR_EMULATED (999)"},
	} {
		emulator("Graphics", graphics)
		p := rgba16F.noise(9, 9)
		tex := h.open(h.create(rgba16F, p, true))
		h.check(tex, p, want.route)
		h.check(tex, p, want.route)
		if _, reason := tex.Route(); !strings.Contains(reason, want.reason) {
			t.Errorf("the reason is %q, want %q", reason, want.reason)
		}
	}
}

func TestDirect3DCallsToTheDriver(t *testing.T) {
	h, emulator := emulatedHost(t)
	defer emulator("Graphics", 0)
	frame, err := h.device.NewFrame(1, 1, rgba8.frame)
	must(t, err)
	gpu := (*core.Frame)(frame).Device().Backend.(backend.Importer)
	tex := backend.Texture{Resource: uintptr(h.create(rgba8, rgba8.noise(1, 1), true)), Device: 1}
	must(t, gpu.SameGPU(tex))
	registration, err := gpu.Register(tex)
	must(t, err)
	must(t, registration.Close())
	if emulator("Graphics", 1); gpu.SameGPU(tex) == nil {
		t.Error("another GPU passes for the device's own")
	}
}

// Whichever call runs out of memory, the frame is right or there is an error, and the next frame is right.
func TestSurvivesRunningOutOfMemory(t *testing.T) {
	h, emulator := emulatedHost(t)
	p := rgba16F.noise(9, 9)
	for call, reached := uintptr(1), true; reached; call++ {
		tex := h.open(h.create(rgba16F, p, true))
		emulator("Fail", call, 2)
		frame, err := tex.Frame()
		reached = emulator("Fail", 0, 0) == 0
		if err == nil {
			checkPixels(t, frame, p.want)
		} else {
			checkError(t, err, pixlane.ErrOutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY")
		}
		checkPixels(t, frameOf(t, tex), p.want)
	}
}
