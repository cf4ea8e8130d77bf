// Package refusal makes errors of a kind that errors.Is can tell, with a text that does not repeat the kind's.
package refusal

import "fmt"

type refusal struct {
	kind error
	text string
}

// New returns an error that wraps kind and says only the formatted text.
func New(kind error, format string, args ...any) error {
	return &refusal{kind, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.text }
func (r *refusal) Unwrap() error { return r.kind }
