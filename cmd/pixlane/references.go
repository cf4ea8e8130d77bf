package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/channels"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// referenceNames are the values of --flat, --dark or --flat-dark. Each is INPUT or CHANNEL=INPUT.
type referenceNames []string

// cutChannel splits CHANNEL=INPUT, unless the whole of it names some files.
func cutChannel(value string) (channel, input string) {
	channel, input, _ = strings.Cut(value, "=")
	if channel == "" || input == "" {
		return "", value
	}
	if _, err := os.Lstat(value); err == nil {
		return "", value
	}
	if files, _ := filepath.Glob(filepath.Clean(value)); files != nil { // a malformed glob matches nothing
		return "", value
	}
	return channel, input
}

func (names referenceNames) inputs() (inputs []string) {
	for _, name := range names {
		_, input := cutChannel(name)
		inputs = append(inputs, input)
	}
	return inputs
}

// A reference is the flat or a dark. It has no parts if it was not given.
type reference struct {
	flag  string
	given referenceNames
	parts []*referencePart
	set   *channels.Set
}

// A referencePart is the inputs that were given for one channel, or for none in particular.
type referencePart struct {
	channel string
	names   []string
	input   *media.Input
}

func (o *options) references() [3]reference {
	flat := channels.Rules{Median: o.combine == "median", Shared: o.sameFlat, Pooled: o.sameFlat, Unnamed: o.unnamed}
	dark := flat
	dark.Shared = true // no light passes the filters that tell channels apart
	return [...]reference{newReference("--flat", o.flat, flat), newReference("--dark", o.dark, dark), newReference("--flat-dark", o.flatDark, dark)}
}

func newReference(flag string, given referenceNames, rules channels.Rules) reference {
	r := reference{flag: flag, given: given, set: &channels.Set{Rules: rules}}
	for _, name := range given {
		channel, input := cutChannel(name)
		i := slices.IndexFunc(r.parts, func(p *referencePart) bool { return p.channel == channel })
		if i < 0 {
			i, r.parts = len(r.parts), append(r.parts, &referencePart{channel: channel})
		}
		r.parts[i].names = append(r.parts[i].names, input)
	}
	return r
}

func (r reference) String() string { return r.flag + " " + strings.Join(r.given, " ") }

func (r reference) check() error {
	if len(r.parts) > 1 && slices.ContainsFunc(r.parts, func(p *referencePart) bool { return p.channel == "" }) {
		return usagef("%v: write each as CHANNEL=INPUT, or none", r)
	}
	return nil
}

func (r reference) read(ctx context.Context) error {
	for _, p := range r.parts {
		add := r.set.Add
		if p.channel != "" {
			add = func(frame pixel.Image, from media.Origin) error { return r.set.Assign(p.channel, frame, from) }
		}
		if err := eachImage(ctx, p.input, add); err != nil {
			return err
		}
	}
	return nil
}

// find returns the reference's channel for a frame of a stack.
func (r reference) find(con *console, stack string, from media.Origin) (int, error) {
	i, err := r.set.Find(from)
	if m, ok := errors.AsType[*channels.Mismatch](err); ok {
		return 0, fmt.Errorf("%s; %s", m.Between(stack, r.String()), r.advice(m))
	}
	if from.Channels > 1 && len(r.given) == from.Channels && r.set.ServesAll() && !r.set.Pooled {
		con.noteOnce(fmt.Sprintf("%v are combined into one for all the channels; to give each its own, write %s", r, r.example(from)))
	}
	return i, err
}

func (r reference) advice(m *channels.Mismatch) string {
	const inOrder = "--ignore-channel-names to pair them in order"
	switch {
	case m.Assigned:
		return fmt.Sprintf("add %s %s=INPUT", r.flag, channels.Label(m.Frame))
	case m.Stack && m.Has == m.Frame.Channels:
		return "give one with the same channels, or add " + inOrder
	case m.Stack:
		return "give one with the same channels"
	case len(r.given) == 1 && m.Has == 1:
		return fmt.Sprintf("give each channel its own, as in %s, or add --same-flat to use this one for them all", r.example(m.Frame))
	}
	return fmt.Sprintf("give each channel its own, as in %s (--same-flat would combine them into one for all)", r.example(m.Frame))
}

// example shows how to give a stack's channels an input each.
func (r reference) example(from media.Origin) string {
	if len(r.given) != from.Channels || from.Channels == 1 {
		return fmt.Sprintf("%s %s=INPUT", r.flag, channels.Label(from))
	}
	var flags []string
	for i, name := range r.given {
		flags = append(flags, fmt.Sprintf("%s %d=%s", r.flag, i, name))
	}
	return strings.Join(flags, " ") + " if that is their order"
}
