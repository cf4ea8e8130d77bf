package main

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
)

var little = binary.LittleEndian

// link returns a kernel's code followed by its constants, to run at any address that is aligned to cOffset.
func (o *object) link(k kernel) ([]byte, error) {
	code, err := o.file.Sections[k.section].Data()
	if err != nil {
		return nil, err
	}
	relocations, err := o.relocations(k.section)
	if err != nil {
		return nil, err
	}
	starts := map[elf.SectionIndex]int{}
	for _, r := range relocations {
		symbol := o.symbols[elf.R_SYM64(r.Info)-1]
		start, placed := starts[symbol.Section]
		if !placed {
			data, alignment, err := o.constants(symbol)
			if err != nil {
				return nil, fmt.Errorf("%s for %s: %w", k.name, o.name, err)
			}
			code = pad(code, alignment)
			start, starts[symbol.Section] = len(code), len(code)
			code = append(code, data...)
		}
		distance := int64(start) + int64(symbol.Value) + r.Addend - int64(r.Off)
		if !o.patch(code[r.Off:], elf.R_TYPE64(r.Info), distance) {
			return nil, fmt.Errorf("%s for %s: cannot resolve a relocation of type %d", k.name, o.name, elf.R_TYPE64(r.Info))
		}
	}
	return code, nil
}

func pad(code []byte, alignment int) []byte {
	return append(code, make([]byte, -len(code)&(alignment-1))...)
}

func (o *object) relocations(section elf.SectionIndex) ([]elf.Rela64, error) {
	for _, s := range o.file.Sections {
		if s.Type == elf.SHT_RELA && s.Info == uint32(section) {
			relocations := make([]elf.Rela64, s.Size/s.Entsize)
			return relocations, binary.Read(s.Open(), little, relocations)
		}
	}
	return nil, nil
}

// constants returns the section that holds a symbol, if that is plain, constant data.
func (o *object) constants(symbol elf.Symbol) (data []byte, alignment int, err error) {
	if symbol.Section == elf.SHN_UNDEF || int(symbol.Section) >= len(o.file.Sections) {
		return nil, 0, fmt.Errorf("it needs %s, and there is no library to take that from", symbol.Name)
	}
	s := o.file.Sections[symbol.Section]
	addresses, err := o.relocations(symbol.Section)
	if err != nil {
		return nil, 0, err
	}
	if s.Flags&(elf.SHF_WRITE|elf.SHF_EXECINSTR) != 0 || addresses != nil || s.Addralign > cOffset {
		return nil, 0, fmt.Errorf("it refers to %s, which is not a plain constant", s.Name)
	}
	data, err = s.Data()
	return data, max(1, int(s.Addralign)), err
}

// patch puts the distance to a constant into the instruction at the start of code, and reports whether it could.
func (o *object) patch(code []byte, kind uint32, distance int64) bool {
	if distance >= 1<<20 { // arm64 reaches no further
		return false
	}
	word, d := little.Uint32(code), uint32(distance)
	switch arm := o.arch == "arm64"; {
	case !arm && elf.R_X86_64(kind) == elf.R_X86_64_PC32:
		word = d
	case arm && elf.R_AARCH64(kind) == elf.R_AARCH64_ADR_PREL_LO21:
		word |= d&3<<29 | d>>2<<5
	case arm && elf.R_AARCH64(kind) == elf.R_AARCH64_LD_PREL_LO19:
		word |= d >> 2 << 5
	default:
		return false
	}
	little.PutUint32(code, word)
	return true
}
