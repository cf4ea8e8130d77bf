// Package crew shares short jobs among threads.
//
// Waking a thread can take as long as summing a frame, so a job never waits for one: its caller starts on the tasks at
// once, helpers take what is left when they arrive, and they stay awake a moment in case another job follows.
package crew

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/pixlane/pixlane/internal/relay"
)

// patience is how long a thread spins before it sleeps, which is about what sleeping and waking would cost.
const patience = 60 * time.Microsecond

// A Crew runs jobs on a bounded number of threads each. It holds no goroutines while idle.
type Crew struct {
	// seats has a place for each worker, which is nil unless a helper waits there.
	seats []atomic.Pointer[job]
	// stop is closed when the work is no longer wanted. It may be nil.
	stop <-chan struct{}
}

// vacant marks the seat of a helper that is waiting for a job.
var vacant = new(job)

// New returns a crew of the given size, which counts the caller.
func New(size int) *Crew { return &Crew{seats: make([]atomic.Pointer[job], size)} }

// Size returns the most threads that work on one job.
func (c *Crew) Size() int { return len(c.seats) }

// AtMost returns the part of the crew that has no more than n threads, and at least one.
func (c *Crew) AtMost(n int) *Crew { return &Crew{c.seats[:max(1, min(n, c.Size()))], c.stop} }

// Until returns the same threads, for work that is given up once stop is closed. That work must run in a [Try].
func (c *Crew) Until(stop <-chan struct{}) *Crew { return &Crew{c.seats, stop} }

// givenUp is the panic that leaves the work. So nothing goes on with the results of tasks that did not run, or keeps them.
type givenUp struct{}

// Try calls work, and reports whether it ran to its end.
func Try(work func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (givenUp{}) {
			panic(cause)
		}
	}()
	work()
	return true
}

// Check leaves the work if it is no longer wanted. Run does so before each task, so only long tasks need to.
func (c *Crew) Check() {
	if c.stopped() {
		panic(givenUp{})
	}
}

// Aside is for long work that is no task, such as allocating gigabytes. That may outlive the caller, so it must change nothing shared.
func (c *Crew) Aside(work func()) {
	if !relay.Await(c.stop, work) {
		panic(givenUp{})
	}
}

func (c *Crew) stopped() bool {
	select {
	case <-c.stop:
		return true
	default:
		return false
	}
}

// Run calls do for each task from 0 to tasks−1, and returns when all are done.
// Calls that overlap in time have different workers, numbered below both Size and tasks.
func (c *Crew) Run(tasks int, do func(worker, task int)) {
	workers := min(c.Size(), tasks)
	if workers <= 1 {
		for task := range tasks {
			c.Check()
			do(0, task)
		}
		return
	}
	j := &job{crew: c, do: do, tasks: int64(tasks)}
	j.finished.Add(1)
	for worker := 1; worker < workers; worker++ {
		if seat := &c.seats[worker]; !seat.CompareAndSwap(vacant, j) {
			go help(seat, j, worker)
		}
	}
	j.work(0)
	spin(func() bool { return j.done.Load() == j.tasks })
	j.finished.Wait()
	j.failure.Resume()
	c.Check()
}

// help works on j, and then on each job that is put on its seat in good time.
func help(seat *atomic.Pointer[job], j *job, worker int) {
	for {
		j.work(worker)
		if !seat.CompareAndSwap(nil, vacant) {
			return
		}
		spin(func() bool { return seat.Load() != vacant })
		if j = seat.Swap(nil); j == vacant {
			return
		}
	}
}

// spin returns when ready comes true, or patience runs out.
func spin(ready func() bool) {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return
		}
	}
}

type job struct {
	crew        *Crew
	do          func(worker, task int)
	tasks       int64
	taken, done atomic.Int64
	finished    sync.WaitGroup
	failure     relay.Panic
}

func (j *job) work(worker int) {
	var did int64
	for task := j.taken.Add(1) - 1; task < j.tasks; task = j.taken.Add(1) - 1 {
		if !j.crew.stopped() {
			j.failure.Catch(func() { j.do(worker, int(task)) })
		}
		did++
	}
	if did > 0 && j.done.Add(did) == j.tasks {
		j.finished.Done()
	}
}
