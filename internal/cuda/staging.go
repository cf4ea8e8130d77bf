package cuda

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/relay"
	"github.com/pixlane/pixlane/pixel"
)

// Memory that is not pinned moves in pieces through pinned buffers. One core copies more slowly than the bus does,
// so several share the pieces.
const (
	stagingBytes   = 256 << 10
	stagingWorkers = 8
)

// A staging is a job of pieces. begin queues one, and end finishes it on the host once the GPU has done its part.
// Each has a queue to itself, with hostBytes of host memory.
type staging struct {
	pieces, hostBytes int
	begin, end        func(q *queue, piece int)

	taken atomic.Int64
}

func (d *device) stage(s *staging) error {
	work := func() error {
		return d.run(func(a *queue) error {
			return d.run(func(b *queue) error { return s.work(a, b) })
		})
	}
	var helpers sync.WaitGroup
	var failure relay.Panic
	errs := make([]error, min(ceilDiv(s.pieces, 2), stagingWorkers, runtime.GOMAXPROCS(0)))
	for i := 1; i < len(errs); i++ {
		helpers.Go(func() { failure.Catch(func() { errs[i] = work() }) })
	}
	failure.Catch(func() { errs[0] = work() })
	helpers.Wait()
	failure.Resume()
	return cmp.Or(errs...)
}

// work takes pieces until none is left. It begins each before it ends the one before, so it copies while the GPU works.
func (s *staging) work(q, other *queue) error {
	for previous := -1; ; q, other = other, q {
		piece := int(s.taken.Add(1)) - 1
		if piece < s.pieces {
			if q.needHost(s.hostBytes); q.err == nil {
				s.begin(q, piece)
			}
			// The drivers that hold work back are among these. The piece would not move while the next is copied.
			if q.gpu.exclusive {
				q.stream.Flush()
			}
		}
		if previous >= 0 {
			if other.wait(); other.err == nil {
				s.end(other, previous)
			}
		}
		if err := cmp.Or(q.err, other.err); err != nil || piece >= s.pieces {
			return err
		}
		previous = piece
	}
}

// staged returns room for an image like this one in the queue's host memory, as the host and as the kernels see it.
func (q *queue) staged(like pixel.Image, offset, stride int) (pixel.Image, backend.Surface) {
	like.Pix, like.Stride = nil, stride
	s := backend.Surface{Image: like, Addr: uint64(q.hostAddress) + uint64(offset)}
	like.Pix = q.host[offset:]
	return like, s
}

func copyRows(dst, src pixel.Image) {
	if size := len(src.Row(0)); dst.Stride == size && src.Stride == size {
		copy(dst.Pix, src.Pix[:size*src.Height])
		return
	}
	for y := range src.Height {
		copy(dst.Row(y), src.Row(y))
	}
}
