//go:build !linux

package cputest

import "testing"

// Guarded returns n bytes. Only on Linux do the pages around them fault when touched.
func Guarded(_ *testing.T, n int) []byte { return make([]byte, n) }
