package cuda

import (
	stdcontext "context"

	"github.com/pixlane/pixlane/internal/backend"
)

var implemented = backend.Kernels[*queue]{}

// implement says what a kind of kernel puts on a queue.
func implement[K any](record func(*queue, *K)) { backend.Implement(implemented, record) }

// A recording is a queue as the packages above use it. It borrows a real one for its first work.
type recording struct {
	device *device
	ctx    stdcontext.Context
	queue  *queue
}

func (d *device) Queue(ctx stdcontext.Context) backend.Queue { return &recording{device: d, ctx: ctx} }

func (r *recording) Run(k backend.Kernel) error {
	return r.record(func(q *queue) { implemented.Run(q, k) })
}

func (r *recording) Lend(use func(context, stream uintptr) error) error {
	return r.record(func(q *queue) {
		q.blind = true
		q.err = use(uintptr(q.context.handle), uintptr(q.stream))
	})
}

func (r *recording) record(work func(*queue)) error {
	return r.device.context.do(func() (err error) {
		if r.queue == nil {
			q, err := r.device.computing.take(r.device)
			if err != nil {
				return err
			}
			if r.queue = q; r.ctx.Done() != nil {
				q.ctx = r.ctx
			}
		}
		q := r.queue
		work(q)
		if err, q.err = q.err, nil; err != nil {
			q.blind = true // since awaited words may now never come
		}
		return err
	})
}

func (r *recording) Wait() error {
	q := r.queue
	if q == nil {
		return nil
	}
	defer r.device.computing.put(q)
	// The context is left before the words are watched for, so that no call of the driver comes after them.
	watching := true
	wait := func() error {
		if watching = watching && q.flush(); !watching {
			q.finish()
		}
		return q.err
	}
	err := r.device.context.do(wait)
	if watching && err == nil {
		if q.busy = !q.watch(); q.busy {
			watching = false
			err = r.device.context.do(wait)
		} else {
			q.finish()
		}
	}
	if err != nil {
		_ = r.device.context.do(q.stream.Wait) // the work may still be using memory that is about to be freed
	}
	for _, release := range q.releases {
		release()
	}
	r.queue, q.releases = nil, nil
	return err
}
