package media

import (
	"cmp"
	"image"
	"os"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

// A movie is the sink for an MP4 file. It is written in its place, so that it survives the program's death.
type movie struct {
	path   string
	place  *staging // for its guard, and the folders that it made
	source *Input   // may be nil
	opts   video.Options
	device lazyDevice

	writer   *video.Writer  // made for the first frame
	uploaded *pixlane.Frame // holds the frames that come from the host
	shape    Shape
}

func newMovie(place *staging, opts OutputOptions) (*movie, error) {
	m := &movie{path: place.path(place.name(Origin{})), place: place, source: opts.Source, opts: opts.Video}
	if in := m.source; in != nil {
		m.opts.FPS = min(max(in.rate(), 0.001), 1000)
		m.opts.Live = !slices.ContainsFunc(in.parts, func(p part) bool { return !p.realTime })
	}
	return m, os.Remove(place.hidden) // it has shown that the folder can be written in
}

func (m *movie) write(img pixel.Image, from Origin) error {
	device, err := m.device.get()
	if err != nil {
		return err
	}
	if m.uploaded != nil && m.uploaded.Bounds() == img.Bounds() && m.uploaded.Format() == img.Format {
		err = m.uploaded.Upload(img)
	} else {
		m.freeUploaded()
		m.uploaded, err = device.Upload(img)
	}
	if err != nil {
		return about(m.path, err)
	}
	return m.writeFrame(m.uploaded, from)
}

func (m *movie) writeFrame(f *pixlane.Frame, from Origin) error {
	size := f.Bounds().Size()
	shape := Shape{size.X, size.Y, f.Format()}
	if m.writer == nil {
		if err := m.start(size); err != nil {
			return err
		}
		m.shape = shape
	}
	// A screen may change its size at any moment, and a recording has to go on.
	if shape != m.shape && (m.source == nil || !m.source.hasScreen()) {
		return fault.New(pixlane.ErrMismatch, "%s: frame %d is %v, but the video began with %dx%d %v; the frames of one video must be alike",
			m.path, from.Frame, f, m.shape.Width, m.shape.Height, m.shape.Format)
	}
	return about(m.path, m.writer.Write(f, from.Time))
}

func (m *movie) start(size image.Point) error {
	device, err := m.device.get()
	if err != nil {
		return err
	}
	if _, err := m.place.guard.check(m.path); err != nil {
		return err
	}
	m.writer, err = video.Create(device, m.path, size.X, size.Y, m.opts)
	return about(m.path, err)
}

func (m *movie) commit() error {
	if m.source == nil {
		return about(m.path, m.writer.Close())
	}
	return about(m.path, m.writer.CloseAt(m.source.timeline.end()))
}

func (m *movie) close() (err error) {
	if m.writer != nil {
		err = about(m.path, m.writer.Close())
	}
	m.freeUploaded()
	m.place.removeFolders()
	return cmp.Or(err, m.device.close())
}

func (m *movie) freeUploaded() {
	if m.uploaded != nil {
		_ = m.uploaded.Close() // only a lost device fails here, and the encoder reports that
	}
}
