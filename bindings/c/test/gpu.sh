#!/bin/sh
# Tests the C library on a GPU, with nvcc and gcc but no Go: gpu.sh LIBDIR, where LIBDIR holds libpixlane.so.
# It runs everything whatever fails, and prints what each program said.
set -u
lib=$(cd "${1:?usage: gpu.sh LIBDIR}" && pwd) || exit 2
here=$(cd "$(dirname "$0")" && pwd)
nvcc=${NVCC:-$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 2
export PIXLANE_DEVICE="${PIXLANE_DEVICE:-cuda}" LD_LIBRARY_PATH="$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
# Without a cache, every context would compile the kernels again.
[ -w "${HOME:-}" ] || export CUDA_CACHE_PATH="${CUDA_CACHE_PATH:-$work/cache}"
start=$(date +%s)

# step NAME COMMAND... keeps the command's output for report.
step() {
	name=$1
	shift
	timeout 40 "$@" >"$name.log" 2>&1 || echo "$name (exit status $?)" >>failed
}

# report waits for the steps and prints their output. Refusals that differ only in the function are shown once.
report() {
	wait
	for log in *.log; do
		[ -s "$log" ] && echo "== ${log%.log}"
		awk '{ key = $0 } /^  refused/ { sub(/pxl_[a-z_]*: /, "", key); if (seen[key]++) next } { print }' "$log"
		rm "$log"
	done
	echo "-- $(($(date +%s) - start)) s"
}

compile() { step "build-$1" "${CC:-gcc}" -O1 -I"$here/.." "$2" -o "$1" -L"$lib" -lpixlane -lm -ldl -pthread; }

step build-gpu "$nvcc" -arch="${CUDA_ARCH:-native}" -c "$here/gpu.cu" -o gpu.o &
step build-scenarios "${CC:-gcc}" -O1 -I"$here/.." -c "$here/cuda.c" -o cuda.o &
for host in functions pipeline misuse threads pictures speed; do compile $host "$here/$host.c" & done
for example in balance flatfield match inspect; do compile $example "$here/../examples/$example.c" & done
# This one must not be linked with the library, which it loads and unloads.
step build-labview "${CC:-gcc}" -O1 -I"$here/.." "$here/../../labview/host.c" -o labview -ldl -pthread &
report
step link "$nvcc" -arch="${CUDA_ARCH:-native}" gpu.o cuda.o -o cuda -L"$lib" -lpixlane -lm -ldl -lpthread
step pictures ./pictures

step functions ./functions &
# Its thousand refusals are those of the CPU.
step misuse sh -c './misuse >misuse.txt; status=$?; grep -v "^  refused" misuse.txt; exit $status' &
step pipeline ./pipeline &
step threads ./threads &
step labview ./labview "$lib/libpixlane.so" &
for scenario in $(./cuda); do step "$scenario" ./cuda "$scenario" & done

# example NAME ARGUMENTS... compares what an example prints and writes on the GPU and on the CPU.
example() {
	step "example-$1" sh -ec '"./$0" "$@" $0-gpu.tif >$0-gpu.txt; cat $0-gpu.txt
		PIXLANE_DEVICE=cpu "./$0" "$@" $0-cpu.tif | cmp - $0-gpu.txt; cmp $0-cpu.tif $0-gpu.tif; echo "the same on the CPU"' "$@"
}
example balance color.png &
example flatfield flat.png dark.png raw.png &
example match scene.png part.png mask.png &
example inspect job.yaml scene.png color.png &
report

step speed ./speed
report
[ ! -f failed ] || { echo "FAILED:"; cat failed; exit 1; }
echo "all passed"
