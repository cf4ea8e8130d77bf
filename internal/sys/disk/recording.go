package disk

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"time"
)

// beat is how often a recording is synced. A frame waits for one beat to be sent to the disk, and for the next to be
// made known to readers, and both must fit in a second.
const beat = time.Second / 3

// A Recording is a growing file that is synced in the background, so that its writer never waits for the disk.
//
// An amendment is made a beat after the disk was asked for all that came before it, so a loss of power never leaves one
// that leads to nothing. It does not wait for a disk that is slower than that, since a kill would then lose more.
type Recording struct {
	*os.File
	sync     func() error
	stop     func()
	readable bool // the first amendment has been made

	mu          sync.Mutex
	fresh, ripe []amendment // of this beat, and of the one before
	written     bool        // in this beat
	err         error
}

type amendment struct {
	offset int64
	bytes  []byte
}

// Record starts to sync a file and, if it is new, the folder that holds its name. Call Settle before the file is closed.
func Record(file *os.File, folder ...string) *Recording {
	return record(file, time.Tick(beat), func() error {
		err := Sync(file)
		for ; err == nil && len(folder) > 0; folder = folder[1:] {
			err = SyncFolder(folder[0])
		}
		return err
	})
}

func record(file *os.File, beats <-chan time.Time, syncFile func() error) *Recording {
	r := &Recording{File: file, sync: syncFile}
	wanted, stopping := make(chan struct{}, 1), make(chan struct{})
	var workers sync.WaitGroup
	workers.Go(func() {
		for range wanted {
			r.fail(r.sync())
		}
	})
	workers.Go(func() {
		defer close(wanted)
		for {
			select {
			case <-stopping:
				return
			case <-beats:
				if r.advance() && len(wanted) == 0 {
					wanted <- struct{}{}
				}
			}
		}
	})
	r.stop = sync.OnceFunc(func() {
		close(stopping)
		workers.Wait()
	})
	return r
}

// Write adds to the file. It also reports a failure in the background.
func (r *Recording) Write(b []byte) (int, error) { return r.wrote(r.File.Write(b)) }

// WriteAt is Write for a given place.
func (r *Recording) WriteAt(b []byte, offset int64) (int, error) {
	return r.wrote(r.File.WriteAt(b, offset))
}

// Sync is [Sync] for the file.
func (r *Recording) Sync() error { return Sync(r.File) }

func (r *Recording) wrote(n int, err error) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.written = true
	return n, cmp.Or(err, r.err)
}

// Amend replaces earlier bytes, once all that has been written so far is safe. It keeps b.
func (r *Recording) Amend(offset int64, b []byte) {
	if !r.readable { // there is nothing yet that the first could spoil
		r.readable = true
		r.apply([]amendment{{offset, b}})
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.fresh); n > 0 && r.fresh[n-1].offset == offset && len(r.fresh[n-1].bytes) == len(b) {
		r.fresh = r.fresh[:n-1]
	}
	r.fresh = append(r.fresh, amendment{offset, b})
}

// advance moves on by a beat, and reports whether there is anything to sync.
func (r *Recording) advance() bool {
	r.mu.Lock()
	due, written := r.ripe, r.written
	r.fresh, r.ripe, r.written = nil, r.fresh, false
	r.mu.Unlock()
	r.apply(due)
	return written || len(due) > 0
}

func (r *Recording) apply(amendments []amendment) {
	for _, a := range amendments {
		_, err := r.File.WriteAt(a.bytes, a.offset)
		r.fail(err)
	}
}

func (r *Recording) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = cmp.Or(r.err, err)
}

// Settle ends the work in the background, makes the amendments that are left, and waits until all is on the disk.
// It returns the first failure in any of that.
func (r *Recording) Settle() error {
	r.stop()
	if due := slices.Concat(r.ripe, r.fresh); len(due) > 0 {
		r.ripe, r.fresh = nil, nil
		r.fail(r.sync())
		r.apply(due)
	}
	r.fail(r.sync())
	return r.err
}
