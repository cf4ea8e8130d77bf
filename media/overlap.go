package media

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// SharedFile returns the path of a file that both outputs may come to write, or "" if there is none.
// Where the number of frames is not known in advance, every number counts.
func (o *Output) SharedFile(other *Output) string {
	p, q := o.plan, other.plan
	if p == nil || q == nil || !sameFolder(p.folder, q.folder) {
		return ""
	}
	foretold := map[string]bool{}
	for from := range p.firstFrames {
		name := p.name(from)
		if foretold[folded(name)] = true; q.mayNumber(name) {
			return q.path(name)
		}
	}
	for from := range q.firstFrames {
		if name := q.name(from); foretold[folded(name)] || p.mayNumber(name) {
			return q.path(name)
		}
	}
	// A name that fits two patterns starts and ends as the longer does, with some digits between.
	const mostDigits = 19
	for digits := range mostDigits {
		if name := longer(p.before, q.before) + strings.Repeat("1", digits) + longer(p.after, q.after); p.mayNumber(name) && q.mayNumber(name) {
			return q.path(name)
		}
	}
	return ""
}

// mayNumber reports whether a frame that cannot be foretold may get this name.
func (p *plan) mayNumber(name string) bool {
	if p.scheme != numbered {
		return false
	}
	name = folded(name)
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, folded(p.before)), folded(p.after)))
	if err != nil || n < 0 || folded(p.name(Origin{Frame: n})) != name {
		return false
	}
	in := p.source
	return in == nil || n >= in.opts.First && (in.opts.End == 0 || n < in.opts.End) && slices.ContainsFunc(in.parts, part.stream)
}

// folded is the same for names that are the same to the system.
func folded(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(name)
	}
	return name
}

func longer(a, b string) string {
	if len(a) > len(b) {
		return a
	}
	return b
}
