# shellcheck shell=bash
# What the tests of launched kernels share.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../sim/lib.sh"

unset PIM_LAUNCH_LIMIT
here=$top_srcdir/testsuite/launch

# device NAME [OPTION]...: makes NAME.o from the device assembly on standard input.
device() {
    cat >"$1.s"
    pim-as -g "${2:---isa=amc}" "$1.s" -o "$1.o"
}

# Makes try.o, for `try KERNEL FIRST COUNT [INTEGER]...`. The kernel gets the address of four
# words and then the integers. It prints the words, or pim_run's message with status 1.
make_try() {
    compile try -I"$top_srcdir/include" <"$here/try.c"
}

# every_way STATUS PROGRAM...: the output, left in out, is the same however it is run.
every_way() {
    exits "$1" pim-sim "${@:2}"
    mv out timed
    exits "$1" pim-sim --functional "${@:2}"
    mv out functional
    exits "$@"
    diff out timed
    diff out functional
}
