#!/bin/sh
# Builds the emulated driver as libcuda.so.1 in the folder given. A misaligned access, which a GPU faults on, traps.
set -eu
cd "$(dirname "$0")"
compile() {
	"${CLANG:-clang-19}" -x c++ -std=c++20 -O2 -fPIC -U_FORTIFY_SOURCE -ffp-contract=off -fno-strict-aliasing -Wno-pass-failed "$@"
}
for source in ../../kernels/*.cu; do
	compile -include hardware.h -fsanitize=alignment -fsanitize-trap=alignment -c "$source" -o "$1/$(basename "$source").o"
done
compile -c threads.cc -o "$1/threads.o"
compile -c graphics.cc -o "$1/driver.o" # which includes driver.cc
"${CLANG:-clang-19}" -shared -Wl,-soname,libcuda.so.1 -Wl,-Bsymbolic "$1"/*.o -lstdc++ -lm -o "$1/libcuda.so.1"
