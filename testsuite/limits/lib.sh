# shellcheck shell=bash
# What the tests of limits share. Outputs go to made/ and temporary files to tmp/.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

unset PIM_LIMITS PIM_AS PIM_CC
ulimit -c 0
mkdir made tmp
export TMPDIR=$PWD/tmp

# Should a limit ever fail to hold, these spare the machine. Sanitizers need all addresses.
ulimit -t 60 -f 4000000
if (ulimit -v 3000000 && pim-as --version) >/dev/null 2>&1; then
    ulimit -v 3000000
fi

add='PIM_256B_VADD_DWORD V_0_R2048b_2, V_0_R2048b_0, V_0_R2048b_1'
printf '.globl main\nmain: %s\nxor eax, eax\nret\n' "$add" >pim.s
printf '.isa amc\nnop\n' >device.s
echo 'int main(void) { return 0; }' >main.c

nothing_is_left() {
    equal "$(find made tmp -mindepth 1)" ''
}

# refused STATUS MESSAGE COMMAND...
refused() {
    exits "$1" "${@:3}"
    contains err "$2"
    nothing_is_left
}

# script NAME: makes a shell script of standard input.
script() {
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}

# aside COMMAND...: starts a case that mostly waits, in the background. It gets a
# folder of its own, with a copy of the files so far.
aside() {
    mkdir -p aside/made aside/tmp
    find . -maxdepth 1 -type f -exec cp -t aside {} +
    (
        cd aside || exit
        TMPDIR=$PWD/tmp "$@"
    ) &
}

# is_gone FILE: the process whose number is there has ended.
is_gone() {
    [ -s "$1" ] || fail "nothing wrote $1"
    ! kill -0 "$(cat "$1")" 2>/dev/null || fail "the process in $1 is still there"
}
