#!/bin/bash
# Every output is the same on each run, whatever the path and the environment.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
cc -O2 -S -x c - -o main.s <<'END'
#include "kernels.h"
static int global[4096];
int main(void)
{
    int local[4096] = {0};
    int *places[] = {global, local, malloc(sizeof local), calloc(1, 1 << 20)};
    for (int turn = 0; turn < 40; turn++) {
        int *a = places[turn % 4], *b = places[turn / 4 % 4];
        memset(a, turn, sizeof local);
        for (int i = 0; i < 4096; i += 64)
            add(a + i, a + i, b + i);
        for (int i = 0; i < 4096; i += 7)
            b[i] += a[i];
    }
    return global[0] == 1;
}
END
pim-as --profile main.s -o main.o
pim-ld main.o kernels.o -o prog

# record DIRECTORY PROGRAM
record() {
    mkdir "$1"
    pim-sim --report="$1/table" --json="$1/json" --timeline="$1/timeline" \
        --memory-trace="$1/requests" "$2" 2>"$1/warnings"
}

long=$(printf 'd%.0s' {1..200})
mkdir "$long"
cp prog "$long/renamed"
record first ./prog
record again ./prog
EXTRA=$(printf %3000s '') LC_ALL=C.UTF-8 record moved "$PWD/$long/renamed"
holds first/json '.host.bytes_read > 0 and .causes_ns.coherence > 0'
holds first/json '([.vaults[].bytes] | add) == ([.pim, .host | .bytes_read, .bytes_written] | add)'
diff -r first again
diff -r first moved

# Watching a run does not change it.
exits 0 pim-sim --json=unwatched ./prog
cmp first/json unwatched
