// Package kernels holds the CUDA kernels, as source and as the PTX that the driver compiles for the GPU at hand.
// Its structs are the kernels' own, and are generated from their sources.
package kernels

import (
	"embed"
	"fmt"
)

//go:generate ./build.sh

//go:embed ptx
var ptx embed.FS

// Architectures lists the compute capabilities, times ten, that there is PTX for.
var Architectures = [...]int{53, 61, 80}

// PTX returns the newest build of a source file, such as "correct", that runs on the architecture.
func PTX(source string, architecture int) ([]byte, error) {
	for i := len(Architectures) - 1; i >= 0; i-- {
		if Architectures[i] > architecture {
			continue
		}
		if code, err := ptx.ReadFile(fmt.Sprintf("ptx/%s.sm_%d.ptx", source, Architectures[i])); err == nil {
			return code, nil
		}
	}
	return nil, fmt.Errorf("no build of %s.cu runs on sm_%d", source, architecture)
}
