# shellcheck shell=bash
# Sourced by the tests of the examples for lanes.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

amc=$top_srcdir/examples/amc

# build NAME [INPUT]...: the program NAME, from its kernel and its host.
build() {
    cc -I"$top_srcdir/include" -c "$amc/$1-host.c" "$amc/common.c"
    pim-as --isa=amc "$amc/$1.s" -o "$1.o"
    pim-ld "$1-host.o" common.o "$1.o" "${@:2}" -lm -o "$1"
}

# right COUNT COMMAND...: an example has so many results, and all of them are the host's.
right() {
    exits 0 "${@:2}"
    contains out ": $1 of $1 results are the host's own"
}
