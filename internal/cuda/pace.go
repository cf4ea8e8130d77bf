package cuda

import stdcontext "context"

// launchCycles bounds a launch, in clock cycles, to a small fraction of a second. Laptops and the Jetson Nano stop a
// longer kernel, and work that has been queued cannot be cancelled.
const launchCycles = 5e7

// A pacer keeps the host from queuing much more than a launch ahead, in case the work is cancelled.
type pacer struct {
	ctx stdcontext.Context // nil if it cannot be
	// ahead is the time that the queued work takes, in clock cycles.
	ahead float64
}

// pace comes before work that may be long. Its cost is in clock cycles of one multiprocessor.
func (q *queue) pace(cycles float64) {
	if q.ctx == nil || q.err != nil {
		return
	}
	cycles /= float64(q.gpu.multiprocessors)
	if q.ahead > 0 && q.ahead+cycles > launchCycles {
		q.wait()
		q.ahead = 0
	}
	if q.ahead += cycles; q.err == nil {
		q.err = stdcontext.Cause(q.ctx)
	}
}
