#!/bin/sh
# Builds the emulated driver as libcuda.so.1 in the folder given. A misaligned access, which a GPU faults on, traps.
set -eu
dest=$(cd "$1" && pwd)
cd "$(dirname "$0")"

# Several packages' tests need it, so it is kept for as long as its sources stay the same.
kept=$(go env GOCACHE)/pixlane-emulator-$(cat ./* ../../kernels/*.cu ../../kernels/*.h ../../kernels/*/*.h | sha256sum | cut -c1-16)
if [ ! -e "$kept" ]; then
	compile() {
		"${CLANG:-clang-19}" -x c++ -std=c++20 -O2 -fPIC -U_FORTIFY_SOURCE -ffp-contract=off -fno-strict-aliasing -Wno-pass-failed "$@"
	}
	for source in ../../kernels/*.cu; do
		compile -include hardware.h -include h264_instructions.h -fsanitize=alignment -fsanitize-trap=alignment -c "$source" -o "$dest/$(basename "$source").o"
	done
	compile -c threads.cc -o "$dest/threads.o"
	compile -c graphics.cc -o "$dest/driver.o" # which includes driver.cc
	"${CLANG:-clang-19}" -shared -Wl,-soname,libcuda.so.1 -Wl,-Bsymbolic "$dest"/*.o -lstdc++ -lm -o "$kept.$$"
	mv "$kept.$$" "$kept"
fi
cp "$kept" "$dest/libcuda.so.1"
