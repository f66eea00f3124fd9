#!/bin/bash
# A loop keeps its name when it is compiled more plainly, with -g, or beside new code.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

cat >'my nest.c' <<'END'
void product(float *restrict y, const float *restrict a, const float *restrict x, long n)
{
    for (long j = 0; j < n; j++)
        for (long i = 0; i < n; i++)
            y[i] += a[j * n + i] * x[j];
}
END
check() {
    local compile=(pim-cc -O3 -ffp-contract=off --pim-offload=always -S -o nest.s 'my nest.c')
    "${compile[@]}" --pim-dump=tuning 2>list
    contains nest.s PIM_
    sed 's/  #/ offload=off &/' list >off.tuning
    sed -i '1i int first(int *a) { int n = 0; while (*a++) n++; return n; }' 'my nest.c'
    exits 0 "${compile[@]}" -g --pim-tuning=off.tuning
    equal "$(cat err)" ""
    lacks nest.s PIM_

    sed -i 's/+=/-=/' 'my nest.c'
    exits 0 "${compile[@]}" --pim-tuning=off.tuning
    contains err "off.tuning:2:1: warning: this line is not used"
    contains nest.s PIM_
}
under_each_compiler check
