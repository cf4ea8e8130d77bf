#!/bin/sh
# Compiles the kernels to PTX with Debian's clang-19; no CUDA toolkit is needed. Given names, such as "correct",
# it builds only those sources.
#
# A source is built for the Jetson Nano (sm_53), unless it has a line such as "// Architectures: 53 61".
set -eu
cd "$(dirname "$0")"
. ./cached.sh
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Products and sums are never fused, so that the GPU rounds as the CPU does.
compile() { # source, architecture
	isa=63 # CUDA 10's
	if [ "$2" -ge 80 ]; then isa=70; fi
	cached "$scratch/$1.sm_$2.ptx" -x cuda -std=c++20 --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent \
		--cuda-gpu-arch="sm_$2" --cuda-feature="+ptx$isa" -O3 -ffp-contract=off -fno-strict-aliasing -fno-verbose-asm \
		-fgpu-inline-threshold=100000 -Wall -Wextra -Werror -Wno-unknown-cuda-version -S "$1.cu"
}

if [ $# -eq 0 ]; then
	set -- *.cu
	stale='ptx/*'
fi
for source; do
	source=$(basename "$source" .cu)
	architectures=$(sed -n 's|^// Architectures: ||p' "$source.cu")
	for architecture in ${architectures:-53}; do
		compile "$source" "$architecture"
	done
	stale="${stale:-} ptx/$source.*"
done

# shellcheck disable=SC2086 # they are patterns
rm -f $stale
cp "$scratch"/* ptx
