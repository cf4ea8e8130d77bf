package main

import (
	"bytes"
	"fmt"
	"go/format"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

var config = printer.Config{Name: "internal/gen/simd", Pkg: "kernel"}

// assembly returns every form of every kernel for one instruction set.
func (set isa) assembly() ([]byte, error) {
	c := build.NewContext()
	for _, k := range kernels {
		if k.runs(set) != set {
			continue
		}
		for form := range k.forms {
			r := begin(c, set, k.symbol(set, form), k.args)
			k.emit(r, form)
			r.VZEROUPPER()
			r.RET()
		}
	}
	file, err := c.Result()
	if err != nil {
		return nil, err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Concat(pass.Compile, pass.FunctionPass(set.checkRegisters)).Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(config).Print(file)
}

// checkRegisters is needed because avo hands out the registers of AVX-512 to any code that runs short.
func (set isa) checkRegisters(f *ir.Function) error {
	for _, id := range f.Allocation {
		if id.Kind() == reg.KindVector && int(id.Index()) >= set.registers {
			return fmt.Errorf("%s needs more than %d vector registers", f.Name, set.registers)
		}
	}
	return nil
}

// declarations returns the Go side. Its calls are direct, since arguments passed to a func value escape to the heap.
func declarations() ([]byte, error) {
	var text bytes.Buffer
	fmt.Fprintf(&text, "// %s\n\npackage %s\n", config.GeneratedWarning(), config.Pkg)
	for _, k := range kernels {
		var cases bytes.Buffer
		for form := range k.forms {
			for i, set := range sets {
				if k.runs(set) == set {
					fmt.Fprintf(&text, "\n//go:noescape\nfunc %s(a *%s)\n", k.symbol(set, form), k.args)
				}
				fmt.Fprintf(&cases, "case %d:\n%s(a)\n", form*len(sets)+i, k.symbol(set, form))
			}
		}
		params, key := "", "v.index"
		if len(k.forms) > 1 {
			params, key = ", form int", fmt.Sprintf("form*%d + v.index", len(sets))
		}
		fmt.Fprintf(&text, "\nfunc (a *%s) %s(v *vector%s) {\nswitch %s {\n%s}\n}\n", k.args, k.name, params, key, &cases)
	}
	return format.Source(text.Bytes())
}
