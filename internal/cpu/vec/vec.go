// Package vec holds the CPU's kernels that are written once, in C with clang's vector types, and run as AVX2, AVX-512
// or NEON with no cgo.
//
// To add some, write src/NAME.c with the help of src/vec.h, and run "go run ../../gen/vec NAME" here, or go generate
// for all. That makes NAME.go, NAME_amd64.s and NAME_arm64.s, which are committed. KERNEL(add_rows, AddArgs) becomes
//
//	var AddRows Kernel[AddArgs]
//
// with a Go twin of struct AddArgs, in which long is int and void * is unsafe.Pointer. A kernel calls nothing, and keeps
// nothing between calls. It cannot be preempted, so give it a row or a band at a time. Its portable twin is plain Go in
// package cpu; convert each product there to float32, or Go fuses it with a sum on arm64.
package vec

import (
	"unsafe"

	"github.com/pixlane/pixlane/pixel"
)

//go:generate go run ../../gen/vec

// An ISA is an instruction set.
type ISA int

// The instruction sets. Portable has no kernels here.
const (
	Portable ISA = iota
	AVX2
	AVX512
	NEON
)

var named = map[string]ISA{"avx2": AVX2, "avx512": AVX512, "neon": NEON}

// Named returns the instruction set of a variant of the CPU back end.
func Named(variant string) ISA { return named[variant] }

// MaxWidth is the width of the widest vector, in bytes.
const MaxWidth = 64

// Width returns the width of a vector, in bytes.
func (isa ISA) Width() int { return [...]int{Portable: 1, AVX2: 32, AVX512: MaxWidth, NEON: 16}[isa] }

// A Kernel is a C function that takes an A. The generated assembly fills it in.
type Kernel[A any] struct{ code [NEON + 1]uintptr }

// Run runs the kernel's build for an instruction set that this processor has. A bad address panics, as it does in Go.
func (k Kernel[A]) Run(isa ISA, args *A) { enter(k.code[isa], unsafe.Pointer(args)) }

// Rows is struct Rows of vec.h.
type Rows = struct {
	Top    *byte
	Stride int
}

// RowsOf returns the rows of an image that is not empty.
func RowsOf(m pixel.Image) Rows { return Rows{&m.Row(0)[0], m.Stride} }
