package channels

import (
	"iter"
	"strconv"

	"github.com/pixlane/pixlane/media"
)

// Known returns a set with no frames that pairs channels as one did whose names and [Set.PerFile] were saved.
func Known(rules Rules, names []string, perFile int) *Set {
	s := &Set{Rules: rules, names: names, declared: perFile}
	if rules.Unnamed && perFile > 0 {
		s.names = make([]string, len(names))
	}
	return s
}

// PerFile returns the number of channels in each of the set's files, or 0 if they were assigned. An empty set has one.
func (s *Set) PerFile() int {
	if s.Len() == 0 {
		return 1
	}
	return s.declared
}

// Knowledge ranks sets by how much they tell of a stack's channels.
func (s *Set) Knowledge() int {
	switch {
	case s.Len() == 0:
		return 0
	case s.ServesAll():
		return 1
	case s.declared > 1:
		return 3 // their order too
	}
	return 2
}

// Channels yields each channel's name, and the origin of a frame that it would serve. An empty set has one channel.
func (s *Set) Channels() iter.Seq2[string, media.Origin] {
	return func(yield func(string, media.Origin) bool) {
		if s.Len() == 0 {
			yield("", media.Origin{Channels: 1})
		}
		for i, name := range s.names {
			from := media.Origin{Channel: i, Channels: s.Len(), ChannelName: name}
			if n, err := strconv.Atoi(name); err == nil && s.declared == 0 && n >= 0 && n < s.Len() {
				from.Channel, from.ChannelName = n, ""
			}
			if !yield(name, from) {
				return
			}
		}
	}
}
