# shellcheck shell=bash
# Sourced by the tests of resizing.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

cc -O1 -c "$top_srcdir/testsuite/opt/resize-driver.c" -o driver.o

# twins OPTION... <BODY: builds ./twins from the body of a function, as written
# and as pim-opt rewrites it, and leaves the remarks in the file err.
twins() {
    local body name
    body=$(cat)
    for name in original rewritten; do
        printf '.intel_syntax noprefix\n.globl %s\n%s:\n%s\n' "$name" "$name" "$body" >"$name.s"
    done
    pim-as original.s -o original.o
    exits 0 pim-opt --remarks "$@" rewritten.s -o resized.s
    pim-as resized.s -o rewritten.o
    pim-ld driver.o original.o rewritten.o -o twins
}

# agrees REMARK OPTION... <BODY: pim-opt says so, and the twins always agree.
agrees() {
    twins "${@:2}"
    contains err "$1"
    ./twins
}
