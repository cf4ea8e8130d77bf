package main

// #include "pixlane.h"
import "C"

import (
	"context"
	"io"
	"maps"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/relay"
	cells "github.com/pixlane/pixlane/internal/table"
)

type liveCamera struct {
	inlet
	camera *camera.Camera
	notes  notes
	newest atomic.Bool  // its queue is 1
	latest atomic.Value // the camera.Stamp of the last frame that the host has read
}

// A startingCamera starts when it is first needed, so that no frames grow old while the host gets ready.
type startingCamera struct {
	*camera.Camera
	device   *pixlane.Device
	starting sync.Mutex
	started  atomic.Bool
}

func (c *startingCamera) start() error {
	c.starting.Lock()
	defer c.starting.Unlock()
	if c.started.Load() {
		return nil
	}
	err := c.Start(c.device)
	c.started.Store(err == nil)
	return err
}

func (c *startingCamera) Next(ctx context.Context, in *pixlane.Input) error {
	var err error
	if !c.started.Load() && !relay.Await(ctx.Done(), func() { err = c.start() }) {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	return c.Camera.Next(ctx, in)
}

func (c *liveCamera) next(ctx context.Context) (*pixlane.Frame, time.Duration) {
	f, t := c.inlet.next(ctx)
	if f != nil {
		c.latest.Store(c.input.Tag)
	}
	return f, t
}

// feed gives the camera a pipeline's job, and returns its frames as that pipeline should take them.
func (c *liveCamera) feed(p *pipeline, frames pixlane.Source) pixlane.Source {
	check(c.camera.SetAll(p.job.Camera.Settings...))
	if queue := p.job.Camera.Queue; queue != 0 {
		check(c.camera.SetQueue(queue))
		c.newest.Store(queue == 1)
	}
	if !c.newest.Load() {
		return frames
	}
	return pixlane.SourceFunc(func(ctx context.Context, in *pixlane.Input) error {
		for len(p.pending) > 1 { // behind another, the frame would grow old in the pipeline
			select {
			case <-p.fetched:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return frames.Next(ctx, in)
	})
}

// getFile returns the path of a file to read. A camera's name in its place is not repeated, since it may hold a password.
func getFile(at address) string {
	path := getText("path", at)
	if camera.IsName(path) {
		if _, err := os.Stat(path); err != nil {
			fail(C.PXL_FILE, "%s is not a file; open it as a camera", camera.Shown(path))
		}
	}
	return path
}

func stampValues(s camera.Stamp) values {
	return values{"frame_id": float64(s.ID), "camera_time": s.Time.Seconds(), "lost": float64(s.Lost)}
}

func (c *liveCamera) properties() values {
	info := c.camera.Info()
	all := values{
		"name": info.Name, "vendor": info.Vendor, "model": info.Model, "serial": info.Serial, "transport": info.Transport, "address": info.Address,
		"dropped": float64(c.camera.Lost()), "notes": c.notes.text(),
	}
	stamp, _ := c.latest.Load().(camera.Stamp)
	maps.Copy(all, stampValues(stamp))
	return all
}

func getCamera(h handle) (*source, *startingCamera) {
	s := get[*source]("camera", h)
	c, ok := s.supplier.(*liveCamera)
	if !ok {
		fail(C.PXL_WRONG_KIND, "camera is the handle of another kind of source; use one from pxl_camera_open")
	}
	return s, c.from.(*startingCamera)
}

// listing returns a result with one table.
func listing(name string, rows any, notes string) (object, handle) {
	return &outcome{tables: []stepTable{{name, name, must(cells.Of(rows))}}, notes: notes}, 0
}

func parseSettings(text string) (settings []camera.Setting) {
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "="); name+value != "" {
			settings = append(settings, camera.Setting{Name: name, Value: value})
		}
	}
	return settings
}

func pxlCameraList() (object, handle) {
	var n notes
	infos := must(camera.List(context.Background(), n.add))
	return listing("cameras", infos, n.text())
}

func pxlCameraOpen(h handle, name address, opts handle) (object, handle) {
	d, o := get[*device]("device", h), optionsFor(opts, "features", "queue", "password")
	c, queue := &liveCamera{}, o.whole("queue", 1, 1000)
	c.newest.Store(queue == 1)
	c.camera = must(camera.Open(lifeOf(opts), getText("name", name), camera.Options{
		Settings: parseSettings(o.text("features")), Queue: queue, Password: o.text("password"), Note: c.notes.add,
	}))
	c.inlet = inlet{device: d.Device, from: &startingCamera{Camera: c.camera, device: d.Device}, blame: C.PXL_UNAVAILABLE}
	return newSource(c, h)
}

func pxlCameraFeatures(h handle) (object, handle) {
	type row struct {
		Name, Category, Help, Type, Value, Unit, Choices string
		Writable                                         bool
		Min, Max, Step                                   float64
	}
	oneLine := strings.NewReplacer("\n", " ").Replace // a column's rows are lines
	_, c := getCamera(h)
	var rows []row
	for _, f := range must(c.Features()) {
		rows = append(rows, row{f.Name, f.Category, oneLine(f.Help), f.Type, oneLine(f.Value), f.Unit, strings.Join(f.Choices, ","), f.Writable, f.Min, f.Max, f.Step})
	}
	return listing("features", rows, "")
}

func pxlCameraGet(h handle, feature, text address, length int) {
	_, c := getCamera(h)
	putText(text, length, must(c.Get(getText("feature", feature))))
}

func pxlCameraSet(h handle, features address) {
	_, c := getCamera(h)
	check(c.SetAll(parseSettings(getText("features", features))...))
}

func pxlCameraTrigger(h handle) {
	_, c := getCamera(h)
	check(c.start())
	check(c.Trigger())
}

func pxlCameraNext(h handle, wait float64, timeAt address) (object, handle) {
	s, _ := getCamera(h)
	// To take even a frame that is there already needs a moment.
	ctx, cancel := context.WithTimeoutCause(s.life, max(duration("wait", wait), time.Millisecond), io.EOF)
	defer cancel()
	return s.nextFrame(ctx, h, timeAt)
}
