#!/bin/sh
# Compiles the kernels to PTX with Debian's clang-19, and writes the Go twins of their structs. No CUDA toolkit is needed.
# Given names, such as "correct", it makes only those sources' PTX.
#
# A source is built for the Jetson Nano (sm_53), unless it has a line such as "// Architectures: 53 61".
set -eu
cd "$(dirname "$0")"
. ./cached.sh
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

architectures() { sed -n 's|^// Architectures: ||p' "$1" | grep . || echo 53; }

compile() { # output, architecture, further arguments
	file=$scratch/$1 gpu=sm_$2 isa=63 # CUDA 10's
	if [ "$2" -ge 80 ]; then isa=70; fi
	shift 2
	cached "$file" -x cuda -std=c++20 --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent \
		--cuda-gpu-arch="$gpu" --cuda-feature="+ptx$isa" -Wall -Wextra -Werror -Wno-unknown-cuda-version -S "$@"
}

if [ $# -eq 0 ]; then
	set -- *.cu
	stale='ptx/*'
fi
for source; do
	source=$(basename "$source" .cu)
	for architecture in $(architectures "$source.cu"); do
		# Products and sums are never fused, so that the GPU rounds as the CPU does.
		compile "$source.sm_$architecture.ptx" "$architecture" "$source.cu" \
			-O3 -ffp-contract=off -fno-strict-aliasing -fno-verbose-asm -fgpu-inline-threshold=100000
	done
	stale="${stale:-} ptx/$source.*"
done

# Sources share structs, so the twins are always made from all of them.
for source in *.cu; do
	compile "$source.ll" "$(architectures "$source" | cut -d' ' -f1)" "$source" \
		-emit-llvm -Xclang -disable-llvm-passes -Xclang -debug-info-kind=standalone -fdebug-compilation-dir=.
done
go run ../../gen/twins "$scratch"/*.ll

# shellcheck disable=SC2086 # they are patterns
rm -f $stale
cp "$scratch"/*.ptx ptx
