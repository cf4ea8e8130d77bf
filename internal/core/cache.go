package core

import (
	"errors"
	"io"
	"sync"
)

// A Cache keeps the forms of a calibration or a pattern that the frames seen so far have needed.
type Cache[K comparable, V io.Closer] struct {
	mu    sync.Mutex
	forms map[K]V
}

// Get returns the form for key, which create makes the first time.
func (c *Cache[K, V]) Get(key K, create func() (V, error)) (V, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	form, ok := c.forms[key]
	if ok {
		return form, nil
	}
	form, err := create()
	if err != nil {
		return form, err
	}
	if c.forms == nil {
		c.forms = map[K]V{}
	}
	c.forms[key] = form
	return form, nil
}

// Close closes every form.
func (c *Cache[K, V]) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	for _, form := range c.forms {
		err = errors.Join(err, form.Close())
	}
	c.forms = nil
	return err
}
