package raster

import "io"

// A Recording is a file that has to be valid at every moment. A writer adds a frame at its end, where no reader looks
// yet, and then amends the few bytes that lead readers to it.
type Recording interface {
	io.Writer
	// Amend replaces earlier bytes, once all that has been written so far is safe. It keeps b.
	Amend(offset int64, b []byte)
}
