#!/bin/bash
# A long run shows its progress on a terminal, and only there.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

need_program script
make_kernels
compile main <<'END'
#include "kernels.h"
int main(int argc, char **argv)
{
    static int data[64];
    for (int i = atoi(argv[1]); i > 0; i--) {
        add(data, data, data);
        usleep(100000);
    }
}
END
pim-ld main.o kernels.o -o prog

# on_terminal NAME COMMAND
on_terminal() {
    TERM=xterm script -qec "$2" /dev/null </dev/null >"$1"
}
on_terminal long 'pim-sim ./prog 20' &
on_terminal hidden 'pim-sim --no-progress ./prog 20' &
on_terminal dumb 'TERM=dumb pim-sim ./prog 20' &
on_terminal redirected 'pim-sim ./prog 20 2>&1 | cat' &
on_terminal idle 'pim-sim sleep 2' &
wait

matches long '\[pim-sim: [0-9.]+ M instructions, [0-9.]+ [nu]s\]'
contains long $'\e[K\e8pim-sim: on hmc2'
for quiet in hidden dumb redirected idle; do
    contains "$quiet" 'pim-sim: on hmc2'
    lacks "$quiet" $'\e'
done
