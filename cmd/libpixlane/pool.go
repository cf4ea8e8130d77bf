//go:build cgo

package main

import (
	"image"
	"sync"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/pixel"
)

// A pool reuses frames, because allocating or freeing one stalls a GPU.
type pool struct {
	device *pixlane.Device

	mu   sync.Mutex
	room int // how many it keeps at most
	like shape
	idle []*pixlane.Frame // all of that shape
}

type shape struct {
	size   image.Point
	format pixel.Format
}

// get returns a frame with any content, whose Close gives it back.
func (p *pool) get(s shape) *pixlane.Frame {
	f := p.take(s)
	if f == nil {
		f = must(p.device.NewFrame(s.size.X, s.size.Y, s.format))
	}
	return (*pixlane.Frame)((*core.Frame)(f).Lease(func() error { return p.put(f, s) }))
}

// fill returns a frame that has been written to, unless that fails.
func (p *pool) fill(s shape, write func(*pixlane.Frame) error) *pixlane.Frame {
	f := p.get(s)
	if err := try(func() { check(write(f)) }); err != nil {
		_ = f.Close() // the first error says more
		check(err)
	}
	return f
}

func (p *pool) copyOf(src *pixlane.Frame) *pixlane.Frame {
	return p.fill(shape{src.Bounds().Size(), src.Format()}, func(f *pixlane.Frame) error { return pixlane.Copy(f, src) })
}

func (p *pool) take(s shape) (f *pixlane.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s != p.like {
		p.like = s
		p.empty()
	}
	if n := len(p.idle); n > 0 {
		f, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	return f
}

func (p *pool) put(f *pixlane.Frame, s shape) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s != p.like || len(p.idle) >= p.room {
		return f.Close()
	}
	p.idle = append(p.idle, f)
	return nil
}

// close frees the idle frames now, and the others when they come back.
func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.room = 0
	p.empty()
}

func (p *pool) empty() {
	for _, f := range p.idle {
		_ = f.Close() // only a lost device fails here, and the next call reports that
	}
	p.idle = nil
}
