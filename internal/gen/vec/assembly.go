package main

import (
	"bytes"
	"fmt"
	"slices"
)

// cOffset is where the C function starts in its Go function; see enter in package vec.
const cOffset = 128

// assembly returns the code of the objects for one architecture, and the vec.Kernel values that point at it.
func assembly(heading, arch string, objects []*object) ([]byte, error) {
	text := bytes.NewBufferString(heading + "#include \"textflag.h\"\n")
	for i, k := range objects[0].kernels {
		for isa, o := range objects {
			if o.arch != arch {
				continue
			}
			code, err := o.link(o.kernels[i])
			if err != nil {
				return nil, err
			}
			symbol := fmt.Sprintf("%s_%s<>(SB)", k.name, o.name)
			function(text, arch, symbol, o.kernels[i].frame, code)
			fmt.Fprintf(text, "\nDATA ·%s+%d(SB)/8, $%s\n", exported(k.name), 8*(1+isa), symbol)
		}
		fmt.Fprintf(text, "GLOBL ·%s(SB), NOPTR, $%d\n", exported(k.name), 8*(1+len(objects)))
	}
	return text.Bytes(), nil
}

// function writes an empty Go function whose whole frame has the given size, and then the code as data.
func function(text *bytes.Buffer, arch, symbol string, frame int, code []byte) {
	flags, directive, size := "NOFRAME", "QUAD", 8
	if arch == "arm64" {
		flags, directive, size = "0", "WORD", 4
		frame -= 16 // which the assembler adds for two registers
	}
	fmt.Fprintf(text, "\nTEXT %s, %s, $%d-0\n\tRET\n\tPCALIGN $%d\n", symbol, flags, frame, cOffset)
	for line := range slices.Chunk(pad(code, size), 8*size) {
		separator := "\t"
		for word := range slices.Chunk(line, size) {
			slices.Reverse(word)
			fmt.Fprintf(text, "%s%s $0x%x", separator, directive, word)
			separator = "; "
		}
		text.WriteByte('\n')
	}
	text.WriteString("\tRET\n")
}
