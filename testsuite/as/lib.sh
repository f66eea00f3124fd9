# shellcheck shell=bash
# What the tests of pim-as share.

# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# contents OBJECT: its code, records and relocations, without its name.
contents() {
    objdump -rs -j .text -j .pim.text "$1" | grep -v -e 'file format' -e '(none)' -e '^$'
}

# same_code FILE FILE [OPTION]...: both hold PIM instructions, and assemble alike.
same_code() {
    pim-as "${@:3}" "$1" -o first.o
    pim-as "$2" -o second.o
    contents first.o >first.txt
    contents second.o >second.txt
    contains first.txt 'Contents of section .pim.text'
    diff first.txt second.txt
}

# constants FILE VALUE...: writes a broadcast of each, the plain form of many tests' input.
constants() {
    printf 'PIM_8B_BROADCAST_QWORD V_0_R64b_0, %s\n' "${@:2}" >"$1"
}

# refuses MESSAGE [OPTION]...: assembling standard input, as in.s, fails and says so.
refuses() {
    cat >in.s
    rejects "$1" pim-as "${@:2}" in.s -o out.o
    absent out.o
    lacks err /pim-
}

# entry_stub: makes stub.o, in which an issue site does nothing.
entry_stub() {
    as --noexecstack -o stub.o <<'END'
.globl __pim_issue
.type __pim_issue, @function
__pim_issue: ret $128
END
}
