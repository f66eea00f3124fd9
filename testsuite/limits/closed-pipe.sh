#!/bin/bash
# A closed pipe ends a tool silently, as it does binutils. If SIGPIPE is ignored, it is an error.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

pim-as pim.s -o pim.o
pim-ld pim.o -o program
echo '.fill 100000, 1, 0x90' | as -o long.o
echo '0x0 READ 0' >trace

# Descriptor 4 is a pipe that nobody reads.
mkfifo pipe
exec 3<>pipe
exec 4>pipe 3<&-

# unread STATUS COMMAND...: with that status where the signal is ignored.
unread() {
    local status=0
    env --default-signal=PIPE "${@:2}" >&4 2>err || status=$?
    equal "$2 $status" "$2 141"
    lacks err error
    nothing_is_left
    env --ignore-signal=PIPE "${@:2}" >&4 2>err || status=$?
    equal "$2 $status" "$2 $1"
    contains err 'cannot write to standard output: Broken pipe'
    nothing_is_left
}

unread 1 pim-objdump -d long.o
unread 1 pim-objdump -d pim.o
unread 1 pim-as pim.s -o -
unread 1 pim-as device.s -o -
unread 1 pim-opt pim.s -o -
unread 1 pim-cc -S main.c -o -
unread 1 pim-isagen --emit=manual "$top_srcdir/isa-spec/rvu.isa"
unread 1 pim-ld --help
unread 125 pim-sim --replay=trace --request-size=64 --report=-
unread 125 pim-sim --report=- ./program
unread 125 pim-sim --trace=- ./program
unread 2 pim-compare -- main.c
