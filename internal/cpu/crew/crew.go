// Package crew shares short jobs among threads.
//
// Waking a thread can take as long as summing a frame, so a job never waits for one: its caller starts on the tasks at
// once, helpers take what is left when they arrive, and they stay awake a moment in case another job follows.
package crew

import (
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread spins before it sleeps, which is about what sleeping and waking would cost.
const patience = 60 * time.Microsecond

// A Crew runs jobs on a bounded number of threads each. It holds no goroutines while idle.
type Crew struct {
	size   int
	latest atomic.Pointer[job]
	awake  atomic.Int64 // helpers that are starting, or spinning in wait for a job
}

// New returns a crew of the given size, which counts the caller.
func New(size int) *Crew { return &Crew{size: size} }

// Size returns the most threads that work on one job.
func (c *Crew) Size() int { return c.size }

// Run calls do for each task from 0 to tasks−1, and returns when all are done.
// Calls that overlap in time have different workers, numbered below both Size and tasks.
func (c *Crew) Run(tasks int, do func(worker, task int)) {
	workers := min(c.size, tasks)
	if workers <= 1 {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	j := &job{do: do, tasks: int64(tasks), workers: int64(workers)}
	j.finished.Add(1)
	c.latest.Store(j)
	for range j.workers - 1 - c.awake.Load() {
		c.awake.Add(1)
		go c.help(j)
	}
	j.work(0)
	c.latest.CompareAndSwap(j, nil)
	spin(func() bool { return j.done.Load() == j.tasks })
	j.finished.Wait()
}

func (c *Crew) help(j *job) {
	defer c.awake.Add(-1)
	another := func() bool {
		next := c.latest.Load()
		if next == nil || next == j {
			return false
		}
		j = next
		return true
	}
	for more := true; more; more = spin(another) {
		if worker := j.helpers.Add(1); worker < j.workers {
			c.awake.Add(-1)
			j.work(int(worker))
			c.awake.Add(1)
		}
	}
}

// spin reports whether ready came true before patience ran out.
func spin(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}

type job struct {
	do                   func(worker, task int)
	tasks, workers       int64
	helpers, taken, done atomic.Int64
	finished             sync.WaitGroup
}

func (j *job) work(worker int) {
	var did int64
	for task := j.taken.Add(1) - 1; task < j.tasks; task = j.taken.Add(1) - 1 {
		j.do(worker, int(task))
		did++
	}
	if did > 0 && j.done.Add(did) == j.tasks {
		j.finished.Done()
	}
}
