package screen

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/sys/x11"
)

// hurry shortens the wait for a frozen server, until the function that it returns is called or the test ends.
func hurry(t *testing.T) (restore func()) {
	restore = x11.Hurry(100 * time.Millisecond)
	t.Cleanup(restore)
	return restore
}

func wantSilence(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, pixlane.ErrUnavailable) || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v, want ErrUnavailable for a server that does not answer", err)
	}
}

func TestX11ServerThatIsFrozenFromTheStart(t *testing.T) {
	d := newDesktop(t, 64, 48, 24)
	thaw, restore := d.Freeze(t), hurry(t)
	wantUnavailable(t, d.Display+" has not answered for 100ms")
	restore()
	thaw()
	must(Monitors())
}

func TestX11ServerThatFreezes(t *testing.T) {
	d := newDesktop(t, 64, 48, 24)
	d.paint(wallpaper)
	var told notes
	c := start(t, Options{HideCursor: true, Note: told.add})
	next(t, c)
	thaw, restore := d.Freeze(t), hurry(t)
	wantSilence(t, c.Next(t.Context(), new(pixlane.Input)))
	told.want(t, "is not answering")
	wantSilence(t, c.Next(t.Context(), new(pixlane.Input)))

	restore()
	thaw()
	wantPicture(t, next(t, c), d.bounds, wallpaper)
	if reason := c.grabber.(*x11Grabber).display.Unshared; reason != nil {
		t.Errorf("memory is no longer shared: %v", reason)
	}
}

// announced has a deadline that never comes, so that a slow machine cannot reach it.
type announced struct{ context.Context }

func (announced) Deadline() (time.Time, bool) { return time.Now().Add(65 * time.Millisecond), true }

func TestX11SilenceShowsBeforeADeadline(t *testing.T) {
	d := newDesktop(t, 64, 48, 24)
	c := start(t, Options{})
	next(t, c)
	d.Freeze(t)
	hurry(t)
	err := c.Next(announced{t.Context()}, new(pixlane.Input))
	if wantSilence(t, err); err != nil && !strings.Contains(err.Error(), "for 30ms") {
		t.Errorf("got %v, want it after half of the time that was left", err)
	}
}

func TestX11ClosesWhileTheServerIsFrozen(t *testing.T) {
	d := newDesktop(t, 64, 48, 24)
	c := start(t, Options{})
	var out pixlane.Input
	check(c.Next(t.Context(), &out))
	d.Freeze(t)
	check(c.Close())
	released := make(chan struct{})
	go func() {
		out.Release()
		close(released)
	}()
	select {
	case <-released:
	case <-time.After(time.Minute):
		t.Error("releasing a frame waits for the server")
	}
}
