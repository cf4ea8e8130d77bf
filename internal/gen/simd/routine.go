package main

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op  = operand.Op
	mem = operand.Mem
	vec = reg.VecVirtual
	// An instruction is a method of build.Context. Their signatures vary.
	instruction any
)

// A sampleType is in the order of typeForms.
type sampleType int

const (
	uint8s sampleType = iota
	uint16s
	float32s
)

func (t sampleType) size() int { return 1 << t }

// A routine is an assembly function under construction.
type routine struct {
	*build.Context
	isa
	argsType string
	args     reg.Register
	labels   int
}

func begin(c *build.Context, set isa, name, argsType string) *routine {
	c.Function(name)
	c.Attributes(attr.NOSPLIT)
	c.SignatureExpr("func(a *byte)")
	return &routine{Context: c, isa: set, argsType: argsType, args: c.Load(c.Param("a"), c.GP64())}
}

// member returns a field of the Go struct that base points to.
func member(base reg.Register, goType, name string) mem {
	return mem{Symbol: operand.Symbol{Name: goType + "_" + name}, Base: base}
}

// arg returns a field of the routine's arguments.
func (r *routine) arg(name string) mem { return member(r.args, r.argsType, name) }

// word loads an integer or a pointer.
func (r *routine) word(from op) reg.GPVirtual {
	w := r.GP64()
	r.MOVQ(from, w)
	return w
}

// pointee returns what the pointer at from points to.
func (r *routine) pointee(from mem) mem { return mem{Base: r.word(from)} }

// emit takes its operands in Intel's order, with the destination first.
func emit(i instruction, operands ...op) {
	var in []reflect.Value
	for _, o := range slices.Backward(operands) {
		in = append(in, reflect.ValueOf(o))
	}
	reflect.ValueOf(i).Call(in)
}

// sized returns the result of an instruction in a new register of the given size.
func (r *routine) sized(size int, i instruction, sources ...op) vec {
	v := r.register(size)
	emit(i, append([]op{v}, sources...)...)
	return v
}

// do returns the result of an instruction in a new vector.
func (r *routine) do(i instruction, sources ...op) vec { return r.sized(r.width, i, sources...) }

// update makes v the result of an instruction on itself and other.
func update(i instruction, v vec, other op) { emit(i, v, v, other) }

func (r *routine) clone(from op) vec     { return r.do(r.VMOVUPS, from) }
func (r *routine) store(to mem, v vec)   { r.VMOVUPS(v, to) }
func (r *routine) spread32(from mem) vec { return r.do(r.VBROADCASTSS, from) }
func (r *routine) spread64(from mem) vec { return r.do(r.VBROADCASTSD, from) }

func (r *routine) zero() vec {
	v := r.register(r.width)
	r.VXORPS(v, v, v)
	return v
}

func (r *routine) zeros(n int) (zeros []vec) {
	for range n {
		zeros = append(zeros, r.zero())
	}
	return zeros
}

// repeated returns a vector that holds bits in every 8 bytes.
func (r *routine) repeated(bits uint64) vec {
	return r.do(r.VPBROADCASTQ, r.sized(xmm, r.VMOVQ, r.word(operand.U64(bits))))
}

func (r *routine) integer32(v uint32) vec   { return r.repeated(uint64(v)<<32 | uint64(v)) }
func (r *routine) constant32(v float32) vec { return r.integer32(math.Float32bits(v)) }
func (r *routine) constant64(v float64) vec { return r.repeated(math.Float64bits(v)) }

// addTo adds v to a vector in memory.
func (r *routine) addTo(add instruction, to mem, v vec) { r.store(to, r.do(add, v, to)) }

func (r *routine) label() operand.LabelRef {
	r.labels++
	return operand.LabelRef(fmt.Sprint("l", r.labels))
}

func (r *routine) place(l operand.LabelRef) { r.Label(string(l)) }

// repeat runs body count times, which is at least once.
func (r *routine) repeat(count op, body func()) {
	left, top := r.word(count), r.label()
	r.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []op{operand.U8(32)}})
	r.place(top)
	body()
	r.DECQ(left)
	r.JNZ(top)
}

// repeatAny is repeat for a count that may be zero.
func (r *routine) repeatAny(count reg.Register, body func()) {
	r.unlessZero(count, func() { r.repeat(count, body) })
}

// each runs body with each element of the Go slice at from.
func (r *routine) each(from mem, elementBytes uint8, body func(element mem)) {
	element, left, top := r.pointee(from), r.word(from.Offset(8)), r.label()
	r.unlessZero(left, func() {
		r.place(top)
		body(element)
		r.ADDQ(operand.U8(elementBytes), element.Base)
		r.DECQ(left)
		r.JNZ(top)
	})
}

// prefetch asks for memory that will be needed soon. It is only a hint, so any address will do.
func (r *routine) prefetch(at mem) { r.PREFETCHT1(at) }

// unlessZero runs body if count is not zero.
func (r *routine) unlessZero(count reg.Register, body func()) {
	end := r.label()
	r.TESTQ(count, count)
	r.JZ(end)
	body()
	r.place(end)
}

// A cursor is the position of a kernel.cursor among the routine's arguments.
type cursor struct {
	mem
	step, skip mem
}

func (r *routine) cursor(name string) cursor {
	field := r.arg(name)
	return cursor{r.pointee(field), field.Offset(8), field.Offset(16)}
}

// rows runs body, which takes all the steps of a row, for each row.
func (r *routine) rows(body func(), cursors ...cursor) {
	r.repeat(r.arg("rows"), func() {
		body()
		for _, c := range cursors {
			r.ADDQ(c.skip, c.Base)
		}
	})
}

// steps runs body count times, and moves the cursors on after each.
func (r *routine) steps(count op, body func(), cursors ...cursor) {
	r.repeat(count, func() {
		body()
		for _, c := range cursors {
			r.ADDQ(c.step, c.Base)
		}
	})
}

// walk runs body for each step of each row.
func (r *routine) walk(body func(), cursors ...cursor) {
	r.rows(func() { r.steps(r.arg("steps"), body, cursors...) }, cursors...)
}
