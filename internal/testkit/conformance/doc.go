// Package conformance holds only tests: one suite that runs every operation, through the public API, on every device
// and variant of the kernels, against a plain reference that shares no code with them.
//
// Subtests are named TestOperation/variant/case, so -run '/cuda-tensor' picks a variant. One that the machine lacks is
// skipped, unless it is a GPU's and PIXLANE_REQUIRE_CUDA=1. -short keeps a few small cases of each kind, for sanitizers
// and emulators, and PIXLANE_LONG=1 adds the largest. Without -short the cases of one variant share its device
// in parallel; -parallel 1 tells which of them a lost device is due to.
package conformance
