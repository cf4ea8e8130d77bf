package job

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/words"
)

// A node is a part of a job as it was written, and where.
type node struct {
	*source
	line int
	// value is nil, a declare.Word, a quoted string, a []*node or a []member.
	value any
}

// blank is the value of a key that has nothing after it. Unlike null, it is more likely forgotten than meant.
const blank = declare.Word("")

// A member is a key and its value. The node's line is the key's.
type member struct {
	key string
	node
}

func (n *node) errorf(format string, args ...any) error {
	place := n.name
	if n.file {
		place = fmt.Sprint(place, ":", n.line)
	}
	if n.betrays(args...) {
		return fault.New(pixlane.ErrInvalid, "%s: %s", place, nearPassword)
	}
	return fault.New(pixlane.ErrInvalid, "%s: %s", place, fmt.Sprintf(format, args...))
}

// blame gives an error, if there is one, the node's place.
func (n *node) blame(err error) error {
	if err == nil {
		return nil
	}
	return n.errorf("%s", strings.TrimPrefix(err.Error(), pixlane.ErrInvalid.Error()+": "))
}

// get returns nil for a key that is missing or null.
func (n *node) get(key string) *node {
	members, _ := n.value.([]member)
	if i := slices.IndexFunc(members, func(m member) bool { return m.key == key }); i >= 0 && members[i].value != nil {
		return &members[i].node
	}
	return nil
}

// absent reports whether what get returned gives no value.
func (n *node) absent() bool { return n == nil || n.value == blank }

// drop takes a key out of a mapping.
func (n *node) drop(key string) {
	if members, ok := n.value.([]member); ok {
		n.value = slices.DeleteFunc(members, func(m member) bool { return m.key == key })
	}
}

// allow refuses all but a mapping with some of the keys.
func (n *node) allow(what string, keys []string) error {
	members, ok := n.value.([]member)
	if !ok {
		return n.errorf("%s is written as keys with values, and has %s", what, words.Either(keys))
	}
	for _, m := range members {
		if _, err := strconv.ParseFloat(m.key, 64); err == nil {
			return m.errorf("%s stands alone after a comma; write a fraction with a point, and a list in [brackets]", m.key)
		}
		if !slices.Contains(keys, m.key) {
			return m.errorf("%s has no key %q; %s", what, m.key, words.Suggest(m.key, keys))
		}
	}
	return nil
}

// each visits the items of the list under a key.
func (n *node) each(key string, visit func(*node) error) error {
	list := n.get(key)
	if list.absent() {
		return nil
	}
	items, ok := list.value.([]*node)
	if !ok {
		return list.errorf("%s must be a list, with a dash before each item", key)
	}
	for _, item := range items {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// nested stands for a value that no option takes.
type nested string

// written returns the value for [declare.Option.Set]. A list may hold lists if it can be inRows, as a matrix can.
func (n *node) written(inRows bool) any {
	items, ok := n.value.([]*node)
	if !ok {
		return n.scalar()
	}
	list := make([]any, len(items))
	for i, item := range items {
		if list[i] = item.scalar(); inRows {
			list[i] = item.written(false)
		}
	}
	return list
}

func (n *node) scalar() any {
	switch n.value.(type) {
	case nil:
		return nested("null")
	case []*node:
		return nested("[…]")
	case []member:
		return nested("{…}")
	}
	return n.value
}

// fill sets the fields of the struct that to points to, for the options that the node has.
func (n *node) fill(to any, options []declare.Option) error {
	for _, o := range options {
		if given := n.get(o.Name); given != nil {
			field := reflect.ValueOf(to).Elem().FieldByName(o.Field)
			if err := o.Set(field, given.written(o.Kind == declare.Numbers)); err != nil {
				return given.blame(err)
			}
			if o.File && field.Interface() != o.Keyword {
				if namesCamera(field) {
					return given.errorf("%s takes files, and not a camera; save its frames first, with 'pixlane run'", o.Name)
				}
				n.locate(field)
			}
		}
	}
	return nil
}

// texts returns a field that is a string or a list of them.
func texts(field reflect.Value) []string {
	if list, ok := field.Interface().([]string); ok {
		return list
	}
	return []string{field.String()}
}

func names(options []declare.Option) (names []string) {
	for _, o := range options {
		names = append(names, o.Name)
	}
	return names
}
