//go:build cgo

package main

import (
	"strings"
	"sync"
)

// notes are the latest remarks of something that has no callback to make them through.
type notes struct {
	mu    sync.Mutex
	lines []string
}

func (n *notes) add(line string) {
	const kept = 4
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lines = append(n.lines[max(0, len(n.lines)+1-kept):], line)
}

func (n *notes) text() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.lines, "\n")
}
