package main

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A target is an instruction set. They are in the order of vec.ISA, after Portable.
type target struct{ name, arch, flags string }

const (
	// Go's tables give a function one size of frame, so it must be set up before anything can fault.
	commonFlags = "-std=gnu23 -O3 -g -Wall -Wextra -Werror -ffreestanding -nostdlibinc -fPIE -ffp-contract=off " +
		"-fno-math-errno -fno-strict-aliasing -fno-jump-tables -fno-stack-protector -fno-omit-frame-pointer " +
		"-ffunction-sections -fdata-sections -fstack-usage -mllvm -enable-shrink-wrap=false "
	// Windows has no red zone.
	x86Flags = "--target=x86_64-linux-gnu -mno-red-zone -mstack-alignment=64 -mavx2 -mfma -mbmi "
)

var targets = []target{
	{"avx2", "amd64", x86Flags + "-mtune=skylake"},
	{"avx512", "amd64", x86Flags + "-mavx512f -mavx512bw -mavx512dq -mavx512vl -mtune=icelake-server -mprefer-vector-width=512"},
	// The system owns x18, and Go x27 and x28. The tiny model finds constants without knowing where pages start.
	{"neon", "arm64", "--target=aarch64-linux-gnu -march=armv8-a -mcmodel=tiny -ffixed-x18 -ffixed-x27 -ffixed-x28"},
}

// An object is a source as compiled for a target.
type object struct {
	target
	file    *elf.File
	symbols []elf.Symbol
	kernels []kernel // by name
}

type kernel struct {
	name    string
	section elf.SectionIndex
	frame   int // bytes of stack, without x86's return address
}

// trail is what LEAVE_TRAIL of vec.h adds to a frame on arm64.
const trail = 16

func (t target) compile(source string) (*object, error) {
	dir, err := os.MkdirTemp("", "vec")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := append(strings.Fields(commonFlags+t.flags), "-c", source, "-o", filepath.Join(dir, "out.o"))
	if output, err := exec.Command(cmp.Or(os.Getenv("CLANG"), "clang-19"), args...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling for %s: %w\n%s", t.name, err, output)
	}
	code, err := os.ReadFile(filepath.Join(dir, "out.o"))
	if err != nil {
		return nil, err
	}
	usage, err := os.ReadFile(filepath.Join(dir, "out.su"))
	if err != nil {
		return nil, err
	}
	o := &object{target: t}
	if o.file, err = elf.NewFile(bytes.NewReader(code)); err != nil {
		return nil, err
	}
	if o.symbols, err = o.file.Symbols(); err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(usage)) {
		if err := o.addKernel(line); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(o.kernels, func(a, b kernel) int { return cmp.Compare(a.name, b.name) })
	return o, nil
}

// addKernel takes a line of the compiler's report, such as "src/blur.c:12:blur_down	56	static".
func (o *object) addKernel(usage string) error {
	fields := strings.Fields(usage[strings.LastIndexByte(usage, ':')+1:])
	name, fixed := fields[0], fields[2] == "static"
	frame, err := strconv.Atoi(fields[1])
	if err != nil {
		return err
	}
	symbol := o.symbols[slices.IndexFunc(o.symbols, func(s elf.Symbol) bool { return s.Name == name })]
	switch {
	case elf.ST_BIND(symbol.Info) != elf.STB_GLOBAL, o.arch == "arm64" && fixed:
		return fmt.Errorf("%s is neither INLINE nor a KERNEL", name)
	case o.arch == "arm64":
		frame += trail
	case !fixed:
		return fmt.Errorf("the frame of %s has no fixed size", name)
	}
	o.kernels = append(o.kernels, kernel{name, symbol.Section, frame})
	return nil
}
