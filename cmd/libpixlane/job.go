//go:build cgo

package main

import "sync"

// jobs are the calls that run in the background on one device.
type jobs struct {
	// pending is held for reading by each job until it is done.
	pending sync.RWMutex
	// running bounds the streams and the scratch memory in use. A few jobs keep the bus busy both ways.
	running chan struct{}
}

func newJobs() *jobs { return &jobs{running: make(chan struct{}, 4)} }

func (s *jobs) start(work func()) *job {
	j := &job{done: make(chan struct{})}
	s.pending.RLock()
	go func() {
		s.running <- struct{}{}
		j.err = try(work)
		<-s.running
		s.pending.RUnlock()
		close(j.done)
	}()
	return j
}

// finish waits for the jobs started so far.
func (s *jobs) finish() {
	s.pending.Lock()
	defer s.pending.Unlock()
}

type job struct {
	done chan struct{}
	err  error
}

func (*job) kind() kind { return jobKind }

func (j *job) Close() error {
	<-j.done
	return nil
}

func pxlWait(h handle) {
	j := take("job", h, jobKind)[0].(*job)
	<-j.done
	check(j.err)
}
