package main

import (
	"fmt"
	"go/format"
	"path"
	"strings"
)

const internal = "github.com/pixlane/pixlane/internal/"

func render(source string, records []record) ([]byte, error) {
	var body strings.Builder
	for _, r := range records {
		if !strings.HasPrefix(r.name, "backend.") {
			r.declare(&body)
		}
		r.assert(&body)
	}
	var imports string
	for _, group := range [][]string{{"structs", "unsafe"}, {internal + "backend", internal + "sys/cudriver"}} {
		for _, pkg := range group {
			if strings.Contains(body.String(), path.Base(pkg)+".") {
				imports += fmt.Sprintf("%q\n", pkg)
			}
		}
		imports += "\n"
	}
	return format.Source(fmt.Appendf(nil, "// Code generated from %s by build.sh. DO NOT EDIT.\n\npackage kernels\n\nimport (\n%s)\n%s",
		source, imports, &body))
}

// declare spells the padding out, since Go has no alignas.
func (r record) declare(w *strings.Builder) {
	fmt.Fprintf(w, "\ntype %s struct {\n_ structs.HostLayout\n", r.name)
	end := 0
	padTo := func(offset int) {
		if offset > end {
			fmt.Fprintf(w, "_ [%d]byte\n", offset-end)
		}
	}
	for _, f := range r.fields {
		padTo(f.offset)
		fmt.Fprintln(w, f.name, f.goType)
		end = f.offset + f.size
	}
	padTo(r.size)
	fmt.Fprintln(w, "}")
}

// assert writes a function that compiles only if Go's struct has clang's size, and its fields clang's offsets and types.
func (r record) assert(w *strings.Builder) {
	fmt.Fprintf(w, "\nfunc _(v %s) {\nvar _ [%d]byte = [unsafe.Sizeof(v)]byte{}\n", r.name, r.size)
	for _, f := range r.fields {
		fmt.Fprintf(w, "_, _ = [%d]byte([unsafe.Offsetof(v.%s)]byte{}), (*%s)(&v.%[2]s)\n", f.offset, f.name, f.goType)
	}
	fmt.Fprintln(w, "}")
}
