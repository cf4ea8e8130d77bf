package cuda_test

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// counted returns how far one of the emulator's counters, such as "Waits", rises during work.
func counted(t *testing.T, counter string, work func()) int {
	t.Helper()
	before := callDriver(t, "emulator"+counter)
	work()
	return callDriver(t, "emulator"+counter) - before
}

// wantFailure runs a test of this program again with one more variable set.
func wantFailure(t *testing.T, test, variable, words string) {
	t.Helper()
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+test+"$")
	cmd.Env = append(os.Environ(), variable)
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), words) {
		t.Errorf("with %s, %s did not fail with %q: %v\n%s", variable, test, words, err, out)
	}
}

// hostStream makes the shared context current for the rest of a test, as a host program does, and returns a stream in it.
func hostStream(t *testing.T) cudriver.Stream {
	t.Helper()
	needEmulator(t)
	must(t, cudriver.Init())
	context, err := cudriver.Device(0).RetainPrimary()
	must(t, err)
	runtime.LockOSThread()
	must(t, context.Push())
	stream, err := cudriver.NewStream()
	must(t, err)
	t.Cleanup(func() {
		must(t, stream.Destroy())
		must(t, cudriver.PopContext())
		must(t, cudriver.Device(0).ReleasePrimary())
		runtime.UnlockOSThread()
	})
	return stream
}

func TestAWaitThatReturnsAtOnceFailsTheSuite(t *testing.T) {
	needEmulator(t)
	wantFailure(t, "TestWrap", "EMULATED_NO_WAITS=1", "row 0 is")
}

func TestTheEmulatorRunsOnlyWhatIsWaitedFor(t *testing.T) {
	stream, other := hostStream(t), hostStream(t)
	zeros, err := cudriver.Alloc(8)
	must(t, err)
	host, err := cudriver.AllocHost(24)
	must(t, err)
	// The middle word is the one that is polled for.
	copy(host, bytes.Repeat([]byte{1}, 24))
	copy(host[8:], bytes.Repeat([]byte{0xFF}, 8))
	must(t, stream.Clear(zeros, 8))
	for word := range 3 {
		must(t, stream.Copy(cudriver.Transfer{Host: host[8*word:], Device: zeros, Width: 8, Height: 1}))
	}
	for _, step := range []struct {
		name string
		do   func()
		want [3]byte
	}{
		{"a wait for another stream", func() { must(t, other.Wait()) }, [3]byte{1, 0xFF, 1}},
		{"a poll", stream.Flush, [3]byte{0, 0, 1}},
		{"a wait", func() { must(t, stream.Wait()) }, [3]byte{0, 0, 0}},
	} {
		waits := counted(t, "Waits", step.do)
		if got := [3]byte{host[0], host[8], host[16]}; got != step.want || waits != 1 {
			t.Errorf("%s counts as %d waits and leaves %v; want 1 and %v", step.name, waits, got, step.want)
		}
	}
	must(t, cudriver.Free(zeros))
	must(t, cudriver.FreeHost(host))
}

func TestTheEmulatorCatchesMemoryThatGoesTooEarly(t *testing.T) {
	stream := hostStream(t)
	early := os.Getenv("PIXLANE_TEST_EARLY")
	if early == "" {
		for _, early := range []string{"free", "unpin"} {
			wantFailure(t, t.Name(), "PIXLANE_TEST_EARLY="+early, "before the work that uses it was waited for")
		}
		return
	}
	onDevice, err := cudriver.Alloc(64)
	must(t, err)
	host := make([]byte, 64)
	must(t, cudriver.Register(host))
	must(t, stream.Copy(cudriver.Transfer{Host: host[8:], Device: onDevice + 8, Width: 8, Height: 1}))
	if early == "free" {
		must(t, cudriver.Free(onDevice))
	} else {
		must(t, cudriver.Unregister(host))
	}
}

func fill(t *testing.T, m pixlane.Memory, value uintptr) {
	t.Helper()
	if code := callDriver(t, "cuMemsetD8Async", m.Pointer, value, uintptr(m.Stride*m.Height), m.Stream); code != 0 {
		t.Fatalf("cuMemsetD8Async failed with %d", code)
	}
}

func TestOtherPeoplesWorkIsWaitedFor(t *testing.T) {
	stream, d := hostStream(t), open(t, true)
	filled := func(value byte) pixel.Image { return pixel.Wrap(bytes.Repeat([]byte{value}, 32*3), 32, 3, pixel.Gray) }
	owned, m := foreign(t, d, filled(1))
	m.Stream = uintptr(stream)
	wrapped, err := d.Wrap(m)
	must(t, err)
	fill(t, m, 2)
	wantPixels(t, wrapped, filled(2))

	must(t, owned.Borrow(func(lent pixlane.Memory) error {
		fill(t, lent, 3)
		return nil
	}))
	// The emulator's device memory can be read without a call, which might hide a missing wait by its own.
	if got := *(**byte)(unsafe.Pointer(&m.Pointer)); *got != 3 {
		t.Errorf("after a borrow the first pixel is %d, want 3", *got)
	}
}
