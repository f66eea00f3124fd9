#!/bin/bash
# pim-compare says why when a build, a run or a region goes wrong.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

# trouble MESSAGE ARGUMENT...
trouble() {
    touch report.json
    exits 2 pim-compare --json=report.json "${@:2}"
    contains err "$1"
    lacks err -program
    absent report.json
}
echo 'int main(void) { return missing; }' >bad.c
trouble bad.c:1: -- bad.c
trouble "nothing to build"
trouble "no place here" -- main.c -oprogram
trouble "did you mean 'add'" --region=ad -- main.c add.c
cat add.c main.c >whole.c
trouble inlined --region=add -- -O3 whole.c
exits 2 pim-compare --json=bad.c -- bad.c
contains bad.c missing

cat >fails.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    fputs("no good\n", stderr);
    if (argc > 1)
        abort();
    return 3;
}
END
ulimit -c 0
exits 0 pim-compare -- fails.c
contains err "the program ended with status 3"
contains err "no good"
exits 0 pim-compare --arg=abort -- fails.c
contains err Aborted

# A fault in a PIM instruction is the host's own crash, with more said about it.
sed 's/add(a,/add(0,/' main.c >faults.c
for debug in -g0 -g; do
    exits 0 pim-compare --offload=always -- -O2 $debug faults.c add.c
    contains err "Segmentation fault"
    contains err "in add: PIM_"
    lacks err -program
done

pim-cc "${lifting[@]}" -c add.c
exits 0 pim-compare -- main.c add.o
contains err "there is no host-only baseline"
lacks out "host only"
