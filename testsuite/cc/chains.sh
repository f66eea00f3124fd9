#!/bin/bash
# Each step of a hash or a cipher uses the one before it twice, so a pass that followed every
# path through such a value would never end.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >chains.c <<'END'
#define TEN(step) step step step step step step step step step step
#define CHAIN(step) TEN(step) TEN(step) TEN(step) TEN(step)
#define FOR(i, n) for (long i = 0; i < (n); i++)
#define LOOP(name) void name(long n, unsigned *restrict a, unsigned *restrict b, unsigned *restrict c)
LOOP(factors) { FOR(i, n) { unsigned t = b[i], x = n, y = n >> 9; CHAIN(t = t * x & t * y;) b[i] = t, a[i] = c[i] > 3 ? t : 0; } }
LOOP(length) { FOR(i, n) { unsigned long t = i; CHAIN(t ^= t >> 7; t += 3;) FOR(j, t % 4096 + 1) a[i * 4096 + j] += b[j]; } }
END
gcc -O1 -S chains.c
# Only a function with a twin has its counts restated in its arguments.
printf '%s\n' .text '.type length.host, @function' 'length.host: ret' >>chains.s
exits 0 timeout 120 pim-opt --remarks chains.s -o pim.s
contains err "in factors offloaded"
