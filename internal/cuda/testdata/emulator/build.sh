#!/bin/sh
# Builds the emulated driver as libcuda.so.1 in the folder given. A misaligned access, which a GPU faults on, traps.
set -eu
dest=$(cd "$1" && pwd)
cd "$(dirname "$0")"
. ../../kernels/cached.sh

compile() { # source, further arguments
	source=$1
	shift
	cached "$objects/$(basename "$source").o" -x c++ -std=c++20 -O2 -fPIC -U_FORTIFY_SOURCE -ffp-contract=off -fno-strict-aliasing \
		-Wno-pass-failed "$@" -c "$source"
}

# Several packages' tests need it, so it is kept for as long as its sources stay the same.
kept=$cache/emulator-$(cat ./* ../../kernels/*.cu ../../kernels/*.h ../../kernels/*/*.h | sha256sum | cut -c1-16)
if [ ! -e "$kept" ]; then
	objects=$(mktemp -d)
	trap 'rm -r "$objects"' EXIT
	for kernels in ../../kernels/*.cu; do
		compile "$kernels" -include hardware.h -include h264_instructions.h -fsanitize=alignment -fsanitize-trap=alignment
	done
	compile threads.cc
	compile graphics.cc # which includes driver.cc
	"$clang" -shared -Wl,-soname,libcuda.so.1 -Wl,-Bsymbolic "$objects"/*.o -lstdc++ -lm -o "$kept.$$"
	mv "$kept.$$" "$kept"
fi
cp "$kept" "$dest/libcuda.so.1"
