// Package stacks reads a file's pages by their number, without walking the file from its start for each one.
//
// Between calls it keeps only where the pages lie: no pixels, and no open file.
package stacks

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// A NoPageError is a page that a file does not have.
type NoPageError struct {
	Path        string
	Page, Pages int
}

func (e NoPageError) Error() string {
	return fmt.Sprintf("there is no page %d: they are numbered from 0, and %s has %d", e.Page, e.Path, e.Pages)
}

// kept is how many stacks are remembered, for a program that reads several in step.
const kept = 16

// A Cache remembers the stacks that were read last. Its zero value is ready, and any goroutine may use it.
type Cache struct {
	mu     sync.Mutex
	recent []*index // the latest last
}

// Len returns the number of a file's pages.
func (c *Cache) Len(path string) (int, error) {
	x, err := c.borrow(path)
	if err != nil {
		return 0, err
	}
	defer x.file.giveBack()
	return x.reader.Len(), nil
}

// Read returns a page as [imageio] gives it.
func (c *Cache) Read(path string, page int) (pixel.Image, error) {
	x, err := c.borrow(path)
	if err != nil {
		return pixel.Image{}, err
	}
	defer x.file.giveBack()
	if page < 0 || page >= x.reader.Len() {
		return pixel.Image{}, NoPageError{path, page, x.reader.Len()}
	}
	img, err := x.read(page)
	if err != nil {
		c.forget(x) // a reader keeps its error, which may have been a passing one
	}
	return img, err
}

// borrow returns the index of what the file holds now. The caller gives its file back.
func (c *Cache) borrow(path string) (*index, error) {
	f, now, err := openVersion(path)
	if err != nil {
		return nil, err
	}
	if x := c.find(now); x != nil {
		x.file.lend(f)
		return x, nil
	}
	x := &index{version: now}
	x.file.lend(f)
	if x.reader, err = imageio.NewReader(&x.file, now.info.Size(), path); err != nil {
		x.file.giveBack()
		return nil, err
	}
	if x.reader.Len() > 1 {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.recent = append(slices.Delete(c.recent, 0, max(0, len(c.recent)+1-kept)), x)
	}
	return x, nil
}

func (c *Cache) find(v version) *index {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.recent, func(x *index) bool { return x.version.equal(v) })
	if i < 0 {
		return nil
	}
	x := c.recent[i]
	c.recent = append(slices.Delete(c.recent, i, i+1), x)
	return x
}

func (c *Cache) forget(x *index) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = slices.DeleteFunc(c.recent, func(other *index) bool { return other == x })
}
