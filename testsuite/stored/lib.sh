# shellcheck shell=bash
# Each numbered folder here holds files that one release made from sources/; make.sh says how.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# for_each_release FILE FUNCTION: calls FUNCTION for each release that has FILE, in a directory
# with its files, the sources and today's libpimsim.
for_each_release() {
    local stored=$top_srcdir/testsuite/stored file
    for file in "$stored"/[0-9]*/"$1"; do
        [ -f "$file" ] || fail "no release has $1"
        echo "with $file"
        cd "$(mktemp -d -p "$scratch")"
        install "$stored"/sources/* "${file%/*}"/* .
        ln -s "${top_builddir:?}/lib/.libs/libpimsim.so.0" .
        "$2"
    done
}

# The PIM instructions of a listing or a source, in their order.
pim_lines() {
    grep -oE '(PIM_|HMC_|AiM )[^#]*' "$1" | sed 's/ *$//'
}

# shellcheck disable=SC2034
program_output='328350 2080 2147483647 3.75 42 15'
