package gl

import (
	"fmt"
	"image"
	"runtime"

	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A Reader copies one texture to frames. One goroutine uses it at a time.
type Reader struct {
	reader core.TextureReader
	source source
}

// NewReader returns a reader for a texture of the current context.
func NewReader(name uint32) (*Reader, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c, err := currentContext()
	if err != nil {
		return nil, err
	}
	if _, err := c.shapeOf(name); err != nil {
		return nil, err
	}
	return &Reader{source: source{context: c, name: name}}, nil
}

// Read fills the frame that allocate returns for the texture's present size and format.
func (r *Reader) Read(allocate func(image.Point, pixel.Format) (*core.Frame, error)) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := r.checkThread(); err != nil {
		return err
	}
	now, err := r.source.shapeOf(r.source.name)
	if now != r.source.shape || err != nil {
		// Also after a deletion, since the name may come back for a texture of the same shape.
		if err := r.Close(); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	r.source.shape = now
	t := now.texels()
	dst, err := allocate(t.Size, t.Format)
	if err != nil {
		return err
	}
	return r.reader.Read(dst, &r.source, t)
}

// Route returns the route of the last Read, and why it was not a better one.
func (r *Reader) Route() (core.Route, error) { return r.reader.Route() }

// Close lets go of everything. If that takes the context and it is not current, Close fails and can be called again.
func (r *Reader) Close() error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if r.reader.Registered() || r.source.copy != 0 {
		if err := r.checkThread(); err != nil {
			return err
		}
	}
	defer r.source.release()
	return r.reader.Reset()
}

func (r *Reader) checkThread() error {
	if !r.source.isCurrent() {
		return fmt.Errorf("%w: the OpenGL context of texture %d is not current on this thread; %s", pixel.ErrInvalid, r.source.name, threadAdvice)
	}
	return nil
}
