package main

// #include "pixlane.h"
import "C"

import (
	"errors"
	"io"
	"sync"
)

// A handle is an object's kind and, below that, its generation: its number among all the objects ever made of that
// kind. So it tells what it was even after it is closed. It stays below 2^53, and survives a trip through a double.
type handle uint64

const generationBits = 48

func (h handle) kind() kind { return kind(h >> generationBits) }

func (h handle) generation() uint64 { return uint64(h) & (1<<generationBits - 1) }

type kind uint16

const (
	anyKind kind = iota
	optionsKind
	deviceKind
	pinKind
	frameKind
	loanKind
	calibrationKind
	flatFieldKind
	jobKind
	patternKind
	sourceKind
	encoderKind
	pipelineKind
	resultKind
	kinds
)

var kindNames = [kinds]string{
	optionsKind: "set of options", deviceKind: "device", pinKind: "pin", frameKind: "frame", loanKind: "loan",
	calibrationKind: "calibration", flatFieldKind: "flat field", jobKind: "job", patternKind: "pattern",
	sourceKind: "source", encoderKind: "video encoder", pipelineKind: "pipeline", resultKind: "result",
}

func (k kind) String() string { return kindNames[k] }

// An object is what a handle stands for. kind must work on a nil pointer.
type object interface {
	io.Closer
	kind() kind
}

// A dependent holds more than its owner would free, such as a file or a process. It is closed just before its owner.
type dependent interface {
	object
	closesFirst()
}

type entry struct {
	object
	owner handle // 0 if it has none
	owned map[handle]struct{}
}

var table = struct {
	sync.RWMutex
	entries map[handle]*entry
	made    [kinds]uint64
}{entries: map[handle]*entry{}}

// find says what is wrong with a handle, if anything. The table is locked.
func find(name string, h handle, want kind) *entry {
	e, k := table.entries[h], h.kind()
	switch {
	case h == 0:
		fail(C.PXL_BAD_HANDLE, "%s is 0, which is not a handle; check the status of the call that should have made it, and keep what it stored", name)
	case k >= kinds || h.generation() == 0 || h.generation() > table.made[k]:
		fail(C.PXL_BAD_HANDLE, "%s is %#x, which never was a handle in this process; pass it by value, and keep all 64 bits", name, uint64(h))
	case want != anyKind && k != want:
		fail(C.PXL_WRONG_KIND, "%s is the handle of a %v, but a %v is needed; check the order of the arguments", name, k, want)
	case e == nil:
		fail(C.PXL_CLOSED, "%s is a %v that has already been closed, by itself, with its owner or by pxl_close_all; make a new one", name, k)
	}
	return e
}

func lookUp(name string, h handle, want kind) object {
	table.RLock()
	defer table.RUnlock()
	return find(name, h, want).object
}

// get returns the object behind the argument with this name.
func get[T object](name string, h handle) T {
	var none T
	return lookUp(name, h, none.kind()).(T)
}

// create is call for a function that makes an object, whose handle goes to the argument named. Nil gives 0.
func create(function, name string, at address, body func() (o object, owner handle)) C.int {
	return call(function, func() {
		h := result[handle](name, at)
		*h = 0
		o, owner := body()
		if o == nil {
			return
		}
		if *h = add(o, owner); *h == 0 {
			_ = o.Close() // it has gone with its owner, which is the error to report
			fail(C.PXL_CLOSED, "the %v was closed during the call", owner.kind())
		}
	})
}

// add returns a new handle, or 0 if the owner has been closed.
func add(o object, owner handle) handle {
	table.Lock()
	defer table.Unlock()
	k := o.kind()
	h := handle(k)<<generationBits | handle(table.made[k]+1)
	if owner != 0 {
		e := table.entries[owner]
		if e == nil {
			return 0
		}
		e.owned[h] = struct{}{}
	}
	table.made[k]++
	table.entries[h] = &entry{o, owner, map[handle]struct{}{}}
	return h
}

// take ends a handle, and returns the objects for the caller to close, with the handle's own last.
func take(name string, h handle, want kind) []object {
	table.Lock()
	defer table.Unlock()
	e := find(name, h, want)
	if owner := table.entries[e.owner]; owner != nil {
		delete(owner.owned, h)
	}
	return forget(h)
}

// forget drops a handle and those that it owns. It returns its dependents and then its object, which ends the rest.
func forget(h handle) (objects []object) {
	e := table.entries[h]
	for owned := range e.owned {
		for _, o := range forget(owned) {
			if _, ok := o.(dependent); ok {
				objects = append(objects, o)
			}
		}
	}
	delete(table.entries, h)
	return append(objects, e.object)
}

// disown ends the handles that h owns, which are views with nothing to free.
func disown(h handle) {
	table.Lock()
	defer table.Unlock()
	if e := table.entries[h]; e != nil {
		for owned := range e.owned {
			forget(owned)
		}
		clear(e.owned)
	}
}

// closeEach goes on after a failure.
func closeEach(objects []object) {
	var err error
	for _, o := range objects {
		err = errors.Join(err, try(func() { check(o.Close()) }))
	}
	check(err)
}

func pxlClose(h handle) { closeEach(take("handle", h, anyKind)) }

func pxlCloseAll() {
	var all []object
	table.Lock()
	for h, e := range table.entries {
		if e.owner == 0 {
			all = append(all, forget(h)...)
		}
	}
	table.Unlock()
	closeEach(all)
}

func pxlLiveCount(count address) {
	n := result[int]("count", count)
	table.RLock()
	defer table.RUnlock()
	*n = len(table.entries)
}
