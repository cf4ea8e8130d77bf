# shellcheck shell=sh
# Shared by the build scripts of the kernels and of the emulated driver.
clang=${CLANG:-clang-19}
clang_version=$("$clang" --version)
cache=$(go env GOCACHE)/pixlane-clang
mkdir -p "$cache"

# cached OUTPUT ARGUMENTS... runs clang, unless the same clang has had the same arguments and the same preprocessed
# source before. It always writes OUTPUT, so one that is stale or was edited by hand never stays.
cached() {
	output=$1
	shift
	text=$("$clang" "$@" -E -Qunused-arguments -o -)
	entry=$cache/$(printf '%s\n' "$clang_version" "$*" "$text" | sha256sum | cut -c1-32)
	if [ ! -e "$entry" ]; then
		"$clang" "$@" -o "$entry.$$"
		mv "$entry.$$" "$entry"
	fi
	cp "$entry" "$output"
}
