// Package probe holds kernels that exist only to test the generator, vec.h and the way into and out of C.
package probe

//go:generate go run ../../../gen/vec
