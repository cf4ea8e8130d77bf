package screen

import (
	"context"
	"errors"
	"image"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// A counter is a grabber whose pictures are one pixel, which holds their number.
type counter struct {
	still bool
	err   error

	taken, made, freed, closed int
}

func (g *counter) grab(_ context.Context, p *picture) (bool, error) {
	if g.still || g.err != nil {
		return false, g.err
	}
	if p.memory == nil {
		g.made++
		p.image, p.memory = must(pixel.New(1, 1, pixel.BGRX8)), g
	}
	g.taken++
	p.image.Pix[0] = byte(g.taken)
	return true, nil
}

func (g *counter) Close() error { g.freed++; return nil }

func (g *counter) close() { g.closed++ }

// withCounter runs a test on a simulated clock.
func withCounter(t *testing.T, o Options, test func(*testing.T, *Capture, *counter)) {
	d := device(t)
	synctest.Test(t, func(t *testing.T) {
		g := new(counter)
		c := must(open(d, o, func(*pixlane.Device, Options) (grabber, error) { return g, nil }))
		test(t, c, g)
		check(c.Close())
		check(c.Close())
		if g.freed != g.made || g.closed != 1 {
			t.Errorf("%d of %d pictures were freed, and the grabber was closed %d times", g.freed, g.made, g.closed)
		}
	})
}

func take(t *testing.T, c *Capture) (in pixlane.Input) {
	check(c.Next(t.Context(), &in))
	return in
}

func TestPacing(t *testing.T) {
	withCounter(t, Options{Monitor: 2}, func(t *testing.T, c *Capture, g *counter) {
		time.Sleep(time.Hour) // the time before the first frame does not count
		start := time.Now()
		for i := range 601 {
			in := take(t, c)
			if want := time.Duration(i) * time.Second / 30; (in.Time-want).Abs() > 1 || time.Since(start) != in.Time || in.Name != "screen:2" {
				t.Fatalf("frame %d is %q at %v, and came at %v; want %v", i, in.Name, in.Time, time.Since(start), want)
			}
			time.Sleep(10 * time.Millisecond)
			in.Release()
		}
		if c.Dropped() != 0 || g.made != 2 {
			t.Errorf("%d ticks were dropped, and %d pictures made", c.Dropped(), g.made)
		}
	})
}

func TestLateCalls(t *testing.T) {
	const ms = time.Millisecond
	withCounter(t, Options{FPS: 10}, func(t *testing.T, c *Capture, _ *counter) {
		for _, step := range []struct {
			work, time time.Duration
			dropped    int
		}{{0, 0, 0}, {150 * ms, 100 * ms, 0}, {0, 200 * ms, 0}, {330 * ms, 500 * ms, 2}, {0, 600 * ms, 2}, {time.Second, 1600 * ms, 11}} {
			time.Sleep(step.work)
			in := take(t, c)
			if in.Release(); in.Time != step.time || c.Dropped() != step.dropped {
				t.Errorf("the frame is at %v with %d dropped, want %v with %d", in.Time, c.Dropped(), step.time, step.dropped)
			}
		}
	})
}

func TestPicturesAreBounded(t *testing.T) {
	withCounter(t, Options{}, func(t *testing.T, c *Capture, g *counter) {
		var out []pixlane.Input
		for range maxPictures {
			out = append(out, take(t, c))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := c.Next(ctx, new(pixlane.Input)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with all pictures out, Next gave %v", err)
		}
		out[0].Release()
		out[0].Release() // twice does no harm
		out = append(out[1:], take(t, c))

		check(c.Close())
		if g.made != maxPictures || g.freed != 0 {
			t.Errorf("%d pictures were made, and %d freed while out", g.made, g.freed)
		}
		for i, in := range out {
			if got := int(in.Image.Pix[0]); got != i+2 {
				t.Errorf("picture %d became %d while it was out", i+2, got)
			}
			in.Release()
		}
	})
}

func TestStillAndPausedScreensRepeat(t *testing.T) {
	var told notes
	withCounter(t, Options{Note: told.add}, func(t *testing.T, c *Capture, g *counter) {
		want := func(number float64) {
			t.Helper()
			for range 3 {
				if got := next(t, c).At(0, 0, 2); got != number {
					t.Errorf("got picture %v, want %v", got, number)
				}
			}
		}
		next(t, c)
		g.still = true
		want(1)
		told.want(t)
		g.err = pause{errors.New("locked")}
		want(1)
		g.err = nil
		want(1)
		told.want(t, "locked")
		g.still = false
		next(t, c)
		told.want(t, "seen again")
		g.still = true
		want(2)

		g.err = errors.New("broken")
		if err := c.Next(t.Context(), new(pixlane.Input)); !errors.Is(err, g.err) || c.Dropped() != 0 {
			t.Errorf("Next gave %v, with %d dropped", err, c.Dropped())
		}
	})
}

func TestWaitingForTheFirstPicture(t *testing.T) {
	withCounter(t, Options{FPS: 1}, func(t *testing.T, c *Capture, g *counter) {
		g.still = true
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		if err := c.Next(ctx, new(pixlane.Input)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Next gave %v", err)
		}
		g.still = false
		in := take(t, c)
		if in.Release(); in.Time != 0 || c.Dropped() != 0 {
			t.Errorf("the first frame is at %v, with %d dropped", in.Time, c.Dropped())
		}
	})
}

func TestCloseEndsNext(t *testing.T) {
	withCounter(t, Options{FPS: 0.01}, func(t *testing.T, c *Capture, _ *counter) {
		next(t, c)
		start := time.Now()
		time.AfterFunc(time.Second, func() { check(c.Close()) })
		for range 2 {
			if err := c.Next(t.Context(), new(pixlane.Input)); !errors.Is(err, pixlane.ErrClosed) || time.Since(start) != time.Second {
				t.Errorf("Next gave %v after %v", err, time.Since(start))
			}
		}
		synctest.Wait()
	})
}

func TestInvalidOptions(t *testing.T) {
	d := device(t)
	for _, o := range []Options{
		{FPS: -1}, {FPS: math.NaN()}, {FPS: 1001}, {FPS: 1e-9}, {Monitor: -1}, {Region: image.Rect(5, 5, 5, 9)},
	} {
		if _, err := Open(d, o); !errors.Is(err, pixlane.ErrInvalid) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
	if _, err := Open(nil, Options{}); !errors.Is(err, pixlane.ErrInvalid) {
		t.Errorf("no device gave %v", err)
	}
}
