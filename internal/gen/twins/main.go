// Command twins writes the Go twins of the structs that the CUDA kernels take, and of those that these hold or point to.
//
// It runs in the kernels' folder. Its arguments are files of LLVM IR with debug information, from which it takes clang's
// own layout of each struct. The structs of a source file such as correct.cu go to correct.cu.go.
//
// A struct whose comment starts with "The twin of backend.Name." gets no new type. That one is checked in its place.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if err := generate(os.Args[1:]); err != nil {
		log.Fatal("twins: ", err)
	}
}

func generate(modules []string) error {
	all := records{}
	for _, path := range modules {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := all.addParameters(parse(string(text))); err != nil {
			return err
		}
	}
	for _, pattern := range []string{"*.cu.go", "*.h.go"} {
		stale, _ := filepath.Glob(pattern) // fails only for a bad pattern
		for _, path := range stale {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	for source, records := range all.bySource() {
		code, err := render(source, records)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		if err := os.WriteFile(strings.ReplaceAll(source, "/", "_")+".go", code, 0o666); err != nil {
			return err
		}
	}
	return nil
}
