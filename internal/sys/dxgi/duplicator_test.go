package dxgi

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/sys/d3d11"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func cursorAt(p image.Point, visible bool) *frameInfo {
	info := &frameInfo{LastMouseUpdateTime: 1}
	info.PointerPosition.Position.X, info.PointerPosition.Position.Y = int32(p.X), int32(p.Y)
	if visible {
		info.PointerPosition.Visible = 1
	}
	return info
}

// A fake is a system and its one duplication. It fails the test for any call that Windows would refuse.
type fake struct {
	t        *testing.T
	clock    time.Time
	monitors []Output
	failing  map[string]d3d11.HRESULT // by method
	next     *frameInfo
	first    *frameInfo // what a new duplication begins with
	desktop  int        // the number of the picture on the screen
	mode     image.Point

	name       string // of the output being duplicated
	held, dead bool
	kept       int
	keptSize   image.Point
	tries      int
	shown      string
}

func newFake(t *testing.T) *fake {
	first := cursorAt(image.Pt(500, 500), true)
	first.LastPresentTime, first.PointerShapeBufferSize = 1, 16
	return &fake{
		t: t, monitors: []Output{{Name: "A"}, {Name: "B"}}, failing: map[string]d3d11.HRESULT{},
		first: first, desktop: 1, mode: image.Pt(40, 30),
	}
}

func (f *fake) call(method string, allowed bool) error {
	if !allowed {
		f.t.Errorf("%s was called out of turn", method)
	}
	if code := f.failing[method]; code != 0 {
		f.dead = f.name != ""
		return &d3d11.Error{Call: method, Code: code}
	}
	return nil
}

func (f *fake) now() time.Time { return f.clock }

func (f *fake) outputs() ([]Output, error) {
	f.tries++
	return f.monitors, f.call("outputs", true)
}

func (f *fake) duplicate(name string) (duplication, error) {
	if err := f.call("duplicate", f.name == ""); err != nil {
		return nil, err
	}
	f.name, f.next = name, f.first
	return f, nil
}

func (f *fake) acquire() (info frameInfo, err error) {
	if err := f.call("acquire", f.name != "" && !f.held && !f.dead); err != nil {
		return info, err
	}
	if f.next == nil {
		return info, &d3d11.Error{Call: "acquire", Code: d3d11.ErrWaitTimeout}
	}
	info, f.next, f.held = *f.next, nil, true
	return info, nil
}

func (f *fake) keep() error {
	f.kept, f.keptSize = f.desktop, f.mode
	return f.call("keep", f.held)
}

func (f *fake) shape(size uint32) (shapeInfo, []byte, error) {
	return shapeInfo{Type: shapeColor, Width: 2, Height: 2, Pitch: 8}, make([]byte, size), f.call("shape", f.held)
}

func (f *fake) release() error {
	defer func() { f.held = false }()
	return f.call("release", f.held)
}

func (f *fake) size() image.Point { return f.keptSize }

func (f *fake) read(_ *core.Frame, area image.Rectangle, c cursor) (staged, err error) {
	f.shown = fmt.Sprintf("%s%d %v", f.name, f.kept, area.Size())
	if c.shape != nil {
		f.shown += fmt.Sprint(" cursor ", c.at)
	}
	return nil, f.call("read", f.kept != 0 && !f.dead)
}

func (f *fake) close() {
	_ = f.call("close", f.name != "" && !f.held)
	f.name, f.dead, f.kept, f.keptSize = "", false, 0, image.Point{}
}

const tick = 20 * time.Millisecond

func (f *fake) open(o Options) *Duplicator {
	if o.Area == nil {
		o.Area = func(monitor image.Rectangle) (image.Rectangle, error) { return monitor, nil }
	}
	d, err := open(f, o)
	check(err)
	f.t.Cleanup(d.Close)
	return d
}

// run calls Next for a time, and returns the first picture or the last error.
func (f *fake) run(d *Duplicator, duration time.Duration) (picture string, last error) {
	for range duration / tick {
		f.clock = f.clock.Add(tick)
		fresh, err := d.Next(func(image.Point) (*core.Frame, error) { return nil, nil })
		if fresh {
			return f.shown, err
		}
		if err != nil {
			if last = err; !errors.As(err, new(Interruption)) {
				break
			}
		}
	}
	return "", last
}

func (f *fake) want(d *Duplicator, within time.Duration, want string) {
	f.t.Helper()
	if got, err := f.run(d, within); got != want || err != nil {
		f.t.Errorf("the picture is %q (error %v), want %q", got, err, want)
	}
}

func (f *fake) present() {
	f.desktop++
	f.next = &frameInfo{LastPresentTime: 1, PointerShapeBufferSize: 16}
}

var (
	steps   = []string{"outputs", "duplicate", "acquire", "keep", "shape", "release", "read"}
	passing = map[d3d11.HRESULT]string{
		d3d11.ErrAccessLost: "is changing", d3d11.ErrWaitAbandoned: "is changing", d3d11.ErrModeChangeInProgress: "is changing",
		d3d11.ErrAccessDenied: "lock screen", d3d11.ErrDXGIAccessDenied: "lock screen",
		d3d11.ErrUnsupported: "Power saving", d3d11.ErrNotCurrentlyAvailable: "too many programs",
		d3d11.ErrSessionDisconnected: "remote desktop", d3d11.ErrNotFound: "unplugged",
		d3d11.ErrDeviceRemoved: "driver was restarted", d3d11.ErrDeviceHung: "driver was restarted",
		d3d11.ErrDeviceReset: "driver was restarted", d3d11.ErrDriverInternal: "driver was restarted",
	}
	lasting = map[d3d11.HRESULT]string{
		d3d11.ErrInvalidArg: "only once", d3d11.ErrNotImplemented: "no Desktop Duplication", d3d11.ErrNoInterface: "no Desktop Duplication",
		d3d11.ErrOutOfMemory: "no memory", d3d11.ErrInvalidCall: "DXGI_ERROR_INVALID_CALL", d3d11.ErrMoreData: "DXGI_ERROR_MORE_DATA",
		d3d11.ErrFail: "E_FAIL", 0x887A7777: "0x887A7777",
	}
)

// eachFailure runs a test for each code at each step, on a duplicator whose next tick leads to that step.
func eachFailure(t *testing.T, codes map[d3d11.HRESULT]string, test func(f *fake, d *Duplicator, code d3d11.HRESULT, words string)) {
	for code, words := range codes {
		for i, step := range steps {
			t.Run(fmt.Sprintf("%s %X", step, uint32(code)), func(t *testing.T) {
				f := newFake(t)
				d := f.open(Options{Name: "B"})
				f.want(d, tick, "B1 (40,30)")
				if i < 2 {
					f.failing["acquire"] = d3d11.ErrAccessLost
					f.want(d, tick, "")
				}
				f.failing = map[string]d3d11.HRESULT{step: code}
				f.present()
				f.mode = image.Pt(30, 50)
				test(f, d, code, words)
			})
		}
	}
}

func TestInterruptions(t *testing.T) {
	eachFailure(t, passing, func(f *fake, d *Duplicator, code d3d11.HRESULT, words string) {
		picture, err := f.run(d, time.Minute)
		if picture != "" || !errors.As(err, new(Interruption)) || !errors.Is(err, code) || !strings.Contains(err.Error(), words) {
			f.t.Errorf("got %q and %v, want an interruption with %q", picture, err, words)
		}
		if f.tries < 55 || f.tries > 70 {
			f.t.Errorf("there were %d tries in a minute, want about one a second", f.tries)
		}
		clear(f.failing)
		f.want(d, time.Second+tick, "B2 (30,50)")

		// The next loss starts afresh, in silence and with no delay.
		f.failing["acquire"] = d3d11.ErrAccessLost
		f.want(d, tick, "")
		clear(f.failing)
		f.want(d, tick, "B2 (30,50)")
	})
}

func TestLastingFailures(t *testing.T) {
	eachFailure(t, lasting, func(f *fake, d *Duplicator, code d3d11.HRESULT, words string) {
		if _, err := f.run(d, 2*time.Second); errors.As(err, new(Interruption)) || !errors.Is(err, code) || !strings.Contains(err.Error(), words) {
			f.t.Errorf("got %v, want a failure with %q", err, words)
		}
	})
}

func TestAnyFailureMayHappenOnce(t *testing.T) {
	eachFailure(t, lasting, func(f *fake, d *Duplicator, _ d3d11.HRESULT, _ string) {
		f.want(d, tick, "")
		clear(f.failing)
		f.want(d, time.Second, "B2 (30,50)")
	})
}

func TestOpenDoesNotWait(t *testing.T) {
	for _, codes := range []map[d3d11.HRESULT]string{passing, lasting} {
		for code, words := range codes {
			f := newFake(t)
			f.failing["duplicate"] = code
			if _, err := open(f, Options{Name: "A"}); !errors.Is(err, code) || !strings.Contains(err.Error(), words) {
				t.Errorf("got %v, want %q", err, words)
			}
		}
	}
}

func TestOnlyChangesAreRead(t *testing.T) {
	f := newFake(t)
	d := f.open(Options{Name: "A"})
	f.want(d, tick, "A1 (40,30)")
	f.want(d, time.Minute, "")
	f.next = cursorAt(image.Pt(40, 0), true)
	f.want(d, tick, "")

	f.desktop = 7 // a surface that comes with only the cursor's move is not looked at
	f.next = cursorAt(image.Pt(-1, 29), true)
	f.want(d, tick, "A1 (40,30) cursor (-1,29)")
	f.next = &frameInfo{LastPresentTime: 1} // its position means nothing
	f.want(d, tick, "A7 (40,30) cursor (-1,29)")
	f.next = cursorAt(image.Pt(3, 3), false)
	f.want(d, tick, "A7 (40,30)")
}

func TestHiddenCursor(t *testing.T) {
	f := newFake(t)
	d := f.open(Options{Name: "A", HideCursor: true})
	f.want(d, tick, "A1 (40,30)")
	f.next = cursorAt(image.Pt(3, 3), true)
	f.want(d, tick, "")
}

func TestFirstPicture(t *testing.T) {
	t.Run("blank", func(t *testing.T) {
		f := newFake(t)
		f.first = new(frameInfo)
		d := f.open(Options{Name: "A"})
		f.want(d, 5*tick, "")
		f.present()
		f.want(d, tick, "A2 (40,30)")
	})
	t.Run("still", func(t *testing.T) {
		f := newFake(t)
		f.first = new(frameInfo)
		f.want(f.open(Options{Name: "A"}), time.Second, "A1 (40,30)")
	})
	t.Run("none", func(t *testing.T) {
		f := newFake(t)
		f.first = nil
		d := f.open(Options{Name: "A"})
		if _, err := f.run(d, 5*time.Second); !errors.As(err, new(Interruption)) {
			t.Errorf("got %v, want an interruption", err)
		}
		f.present()
		f.want(d, tick, "A2 (40,30)")
	})
}

func TestUnplugging(t *testing.T) {
	for _, follow := range []bool{false, true} {
		f := newFake(t)
		d := f.open(Options{Name: "A", FollowPrimary: follow})
		replug := func(monitors ...Output) {
			f.monitors, f.failing["acquire"] = monitors, d3d11.ErrAccessLost
			_, _ = f.run(d, tick)
			clear(f.failing)
		}
		replug()
		if _, err := f.run(d, time.Second); !errors.As(err, new(Interruption)) {
			t.Errorf("with no monitor: %v", err)
		}
		replug(Output{Name: "B"})
		if picture, _ := f.run(d, 2*time.Second); (picture == "B1 (40,30)") != follow {
			t.Errorf("following the primary monitor is %v, and the picture is %q", follow, picture)
		}
		replug(Output{Name: "B"}, Output{Name: "A"})
		f.want(d, 2*time.Second, "A1 (40,30)")
	}
}

func TestCallersErrorsPassThrough(t *testing.T) {
	f := newFake(t)
	problem := errors.New("no area")
	d := f.open(Options{Name: "A", Area: func(image.Rectangle) (image.Rectangle, error) { return image.Rect(1, 1, 5, 4), problem }})
	if _, err := f.run(d, tick); !errors.Is(err, problem) {
		t.Errorf("got %v", err)
	}
	problem = nil
	full := errors.New("no memory")
	if _, err := d.Next(func(image.Point) (*core.Frame, error) { return nil, full }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	f.want(d, tick, "A1 (4,3)")
}

func TestMalformedShapes(t *testing.T) {
	for _, info := range []shapeInfo{
		{Type: 3, Width: 2, Height: 2, Pitch: 8},
		{Type: shapeColor, Width: 2, Height: 3, Pitch: 8},
		{Type: shapeMaskedColor, Width: 3, Height: 1, Pitch: 8},
		{Type: shapeMonochrome, Width: 9, Height: 2, Pitch: 1},
	} {
		if _, err := decodeShape(info, make([]byte, 16)); err == nil {
			t.Errorf("%+v was accepted", info)
		}
	}
}
