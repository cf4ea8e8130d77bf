package main

// #include "pixlane.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/pixlane/pixlane"
)

// values are options or properties by name. Each is a float64 or a string, or a function for text that takes time to make.
type values map[string]any

func (v values) names() []string { return slices.Sorted(maps.Keys(v)) }

type options struct {
	mu     sync.Mutex
	values values
	// life is that of the long calls that are given the set.
	life   context.Context
	cancel context.CancelCauseFunc
}

var errCancelled = failure{C.PXL_CANCELLED, errors.New("pxl_cancel was called on these options; make a new set to go on")}

func (*options) kind() kind { return optionsKind }

func (*options) Close() error { return nil }

func (o *options) set(name address, value any) {
	key := getText("name", name)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.values[key] = value
}

// optionsFor returns the options given to a function that knows these names.
func optionsFor(h handle, known ...string) values {
	if h == 0 {
		return nil
	}
	o := get[*options]("options", h)
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, name := range o.values.names() {
		if !slices.Contains(known, name) {
			fail(C.PXL_INVALID, "unknown option %q: this function takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return maps.Clone(o.values)
}

// lifeOf returns the context that pxl_cancel ends, and fails if it has ended already.
func lifeOf(opts handle) context.Context {
	if opts == 0 {
		return context.Background()
	}
	life := get[*options]("options", opts).life
	check(context.Cause(life))
	return life
}

// optional returns nil for a number that is not set.
func (v values) optional(name string) *float64 {
	switch value := v[name].(type) {
	case float64:
		return &value
	case string:
		fail(C.PXL_INVALID, "%q takes a number, not text; in C, use pxl_options_set_number", name)
	}
	return nil
}

func (v values) number(name string) float64 {
	if n := v.optional(name); n != nil {
		return *n
	}
	return 0
}

// whole also takes 0, which is the same as not setting the option.
func (v values) whole(name string, least, most int) int {
	n := v.number(name)
	if n != 0 && (n < float64(least) || n > float64(most) || n != math.Trunc(n)) {
		fail(C.PXL_INVALID, "%q is %v; it must be a whole number from %d to %d", name, n, least, most)
	}
	return int(n)
}

func (v values) flag(name string) bool { return v.whole(name, 0, 1) == 1 }

// span returns the range between two numbers, of which both or neither must be set.
func (v values) span(from, to string) (r pixlane.Range, set bool) {
	if set = v[from] != nil; set != (v[to] != nil) {
		fail(C.PXL_INVALID, "a range needs both its ends: set %q and %q", from, to)
	}
	return pixlane.Range{Min: v.number(from), Max: v.number(to)}, set
}

func (v values) text(name string) string {
	text, ok := v[name].(string)
	if !ok && v[name] != nil {
		fail(C.PXL_INVALID, "%q takes text, not a number; in C, use pxl_options_set_text", name)
	}
	return text
}

func pxlOptionsCreate() (object, handle) {
	o := &options{values: values{}}
	o.life, o.cancel = context.WithCancelCause(context.Background())
	return o, 0
}

func pxlCancel(h handle) { get[*options]("options", h).cancel(errCancelled) }

func pxlOptionsSetNumber(h handle, name address, value float64) {
	get[*options]("options", h).set(name, value)
}

func pxlOptionsSetText(h handle, name, value address) {
	get[*options]("options", h).set(name, getText("value", value))
}
