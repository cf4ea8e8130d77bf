// Package cuda is the back end for NVIDIA GPUs.
package cuda

import (
	"fmt"

	"github.com/pixlane/pixlane/internal/backend"
)

// Variants returns the names of the kernel variants, slowest first.
func Variants() []string { return []string{"baseline", "dp4a", "tensor"} }

// Open reports that no GPU can be used yet.
func Open(ordinal int, _ string) (backend.Device, error) {
	return nil, fmt.Errorf("%w: cuda:%d: this build has no CUDA kernels", backend.ErrUnavailable, ordinal)
}
