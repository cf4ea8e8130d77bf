#!/bin/sh
# Compiles the kernels to PTX with Debian's clang-19; no CUDA toolkit is needed.
# Products and sums are never fused, so that the GPU rounds as the CPU does.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

compile() { # source, architecture, PTX version
	"${CLANG:-clang-19}" -x cuda -std=c++20 --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent \
		--cuda-gpu-arch="$2" --cuda-feature="+ptx$3" -O3 -ffp-contract=off -fno-strict-aliasing -fno-verbose-asm \
		-fgpu-inline-threshold=100000 -Wall -Wextra -Werror -Wno-unknown-cuda-version -S "$1.cu" -o "$scratch/$1.$2.ptx"
}

# The baseline is the Jetson Nano with CUDA 10.
for source in balance bytes climb convert correct dot edges fft finish gather h264 half histogram nv12 peaks stats sweep; do
	compile $source sm_53 63
done
for source in bytes dot edges; do
	compile $source sm_61 63
done
compile tensor sm_80 70

rm -f ptx/*
cp "$scratch"/* ptx
