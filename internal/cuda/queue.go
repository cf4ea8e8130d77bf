package cuda

import (
	"cmp"
	"sync"
	"unsafe"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// A queue is a stream, and the memory that the work on it may use. One user has it at a time.
//
// Its methods keep the first error and do nothing after it, so that a sequence of launches reads as one.
type queue struct {
	*device
	stream cudriver.Stream
	err    error

	// host is pinned memory, which kernels write results to, at hostAddress, and which transfers are staged in.
	host        []byte
	hostAddress cudriver.Address
	scratch     cudriver.Address
	scratchSize int
	// counters is eight bytes, which are zero between launches.
	counters cudriver.Address
	results
	pacer
	// releases end the loans of tables to the queued work, whether it succeeds or not.
	releases []func()

	parameter        [160]uint64
	parameterAddress unsafe.Pointer
}

// queues holds the idle ones.
type queues struct {
	mu   sync.Mutex
	idle []*queue
}

// run lends work a queue for transfers, and waits for what it leaves queued, even if it fails.
func (d *device) run(work func(*queue) error) error {
	return d.context.do(func() (err error) {
		q, err := d.moving.take(d)
		if err != nil {
			return err
		}
		defer func() {
			err = cmp.Or(err, q.err, q.stream.Wait())
			d.moving.put(q)
		}()
		return work(q)
	})
}

// compute is run for work that only launches kernels.
func (d *device) compute(work func(*queue)) error {
	return d.context.do(func() error {
		q, err := d.computing.take(d)
		if err != nil {
			return err
		}
		defer d.computing.put(q)
		work(q)
		q.await()
		return q.err
	})
}

func (p *queues) take(d *device) (*queue, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.idle); n > 0 {
		q := p.idle[n-1]
		p.idle = p.idle[:n-1]
		return q, nil
	}
	stream, err := cudriver.NewStream()
	q := &queue{device: d, stream: stream}
	q.parameterAddress = unsafe.Pointer(&q.parameter)
	return q, err
}

func (p *queues) put(q *queue) {
	q.err, q.pacer = nil, pacer{}
	q.forget()
	p.mu.Lock()
	p.idle = append(p.idle, q)
	p.mu.Unlock()
}

func (p *queues) freeScratch() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, q := range p.idle {
		err = cmp.Or(err, q.freeScratch())
	}
	return err
}

func (p *queues) close() (err error) {
	for _, q := range p.idle {
		err = cmp.Or(err, q.stream.Wait(), q.freeScratch(), q.stream.Destroy())
		if q.host != nil {
			err = cmp.Or(err, cudriver.FreeHost(q.host))
		}
		if q.counters != 0 {
			err = cmp.Or(err, cudriver.Free(q.counters))
		}
	}
	return err
}

// wait waits even after an error, since what was queued before it still uses its memory.
func (q *queue) wait() { q.err = cmp.Or(q.err, q.stream.Wait()) }

func (q *queue) needCounters() {
	if q.counters != 0 || q.err != nil {
		return
	}
	counters, err := cudriver.Alloc(8)
	if q.err = err; err != nil {
		return
	}
	if q.clear(counters, 8); q.err != nil {
		_ = cudriver.Free(counters) // the first error says more
		return
	}
	q.counters = counters
}

// clearCounters is for a failure between a launch that counts and the one that would have left them zero.
func (q *queue) clearCounters() {
	if q.counters != 0 {
		_ = q.stream.Clear(q.counters, 8) // the first error says more
	}
}

// needHost makes host at least this large. What it held is lost if it has to grow.
func (q *queue) needHost(size int) {
	if q.err != nil || size <= len(q.host) {
		return
	}
	if q.wait(); q.host != nil {
		q.err, q.host = cmp.Or(q.err, cudriver.FreeHost(q.host)), nil
	}
	if q.err != nil {
		return
	}
	host, err := cudriver.AllocHost(roundUp(size, 64<<10))
	if q.err = err; err != nil {
		return
	}
	if q.hostAddress, q.err = cudriver.AddressOf(host); q.err != nil {
		_ = cudriver.FreeHost(host) // the first error says more
		return
	}
	q.host = host
}

// carve cuts the scratch memory into aligned parts of these sizes, growing it if it must.
func (q *queue) carve(sizes ...int) (parts [4]cudriver.Address) {
	total := 0
	for _, size := range sizes {
		total += roundUp(size, 256)
	}
	if q.err == nil && total > q.scratchSize {
		if q.err = q.freeScratch(); q.err == nil {
			if q.scratch, q.err = q.alloc(total); q.err == nil {
				q.scratchSize = total
			}
		}
	}
	next := q.scratch
	for i, size := range sizes {
		parts[i] = next
		next += cudriver.Address(roundUp(size, 256))
	}
	return parts
}

func (q *queue) freeScratch() error {
	if q.scratchSize == 0 {
		return nil
	}
	q.scratchSize = 0
	return cmp.Or(q.stream.Wait(), cudriver.Free(q.scratch))
}

func (q *queue) clear(a cudriver.Address, size int) {
	if q.err == nil {
		q.queued(q.stream.Clear(a, size))
	}
}

func bytesAs[T any](b []byte, n int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), n)
}
