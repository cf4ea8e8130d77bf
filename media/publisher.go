package media

import (
	"cmp"
	"fmt"

	"github.com/pixlane/pixlane/internal/sys/disk"
)

// A publisher puts the numbered files of live frames on the disk and in their place, while the next ones are written.
type publisher struct {
	staging
	whole chan string
	done  chan struct{}

	err      error // the disk's first
	obstacle error // of the first file that could not have its name
	astray   int
}

func newPublisher(s staging) *publisher {
	p := &publisher{staging: s, whole: make(chan string, batch), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		for name := range p.whole {
			names := []string{name}
			for range len(p.whole) {
				names = append(names, <-p.whole)
			}
			p.err = cmp.Or(p.err, p.sync(names))
			for _, name := range names {
				p.keep(name)
			}
			p.err = cmp.Or(p.err, about(p.path(name), disk.SyncFolder(p.here)))
		}
	}()
	return p
}

// keep gives a file its name or, failing that, a spare one. The run goes on, since to stop would lose the frames to come.
func (p *publisher) keep(name string) {
	obstacle := p.publish(p.staged(name), name, true)
	if obstacle == nil {
		return
	}
	kept, err := spare(name, func(other string) error { return disk.MoveNew(p.staged(name), p.at(other)) })
	if err != nil {
		kept = join(p.hidden, name)
	}
	if p.astray++; p.astray == 1 {
		p.obstacle = fmt.Errorf("%w; its frame is kept in %s", obstacle, p.where(kept))
	}
}

// finish waits for the files that it has been given.
func (p *publisher) finish() error {
	close(p.whole)
	<-p.done
	if p.astray > 1 {
		p.obstacle = fmt.Errorf("%w, and %d more likewise", p.obstacle, p.astray-1)
	}
	return both(both(p.err, p.obstacle), p.settle(""))
}
