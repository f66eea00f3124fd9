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
#define LOOKUPS CHAIN(t ^= b[t & 255];)
#define MASKS(at) CHAIN(t ^= c[at + __COUNTER__] < t ? b[at + __COUNTER__] : 7;)
LOOP(factors) { FOR(i, n) { unsigned t = b[i], x = n, y = n >> 9; CHAIN(t = t * x & t * y;) b[i] = t, a[i] = c[i] > 3 ? t : 0; } }
LOOP(length) { FOR(i, n) { unsigned long t = i; CHAIN(t ^= t >> 7; t += 3;) FOR(j, t % 4096 + 1) a[i * 4096 + j] += b[j]; } }
LOOP(lookups) { FOR(i, n) FOR(j, n) { unsigned t = i + j; LOOKUPS a[i * n + j] = t; } }
LOOP(sweep) { FOR(i, n) FOR(j, 99) { unsigned t = c[i * 128 + j - 1] + c[i * 128 + j - 128]; LOOKUPS c[i * 128 + j] = t; } }
LOOP(masks) { FOR(i, n) FOR(j, i + 1) { unsigned t = j; MASKS(j) a[i * n + j] = t; } }
LOOP(jammed) { FOR(i, n) FOR(k, n) FOR(j, n) { unsigned t = i; MASKS(k * n + j) a[i * n + j] += t; } }
END
gcc -O1 -S chains.c
# Only a function with a twin has its counts restated in its arguments.
printf '%s\n' .text '.type length.host, @function' 'length.host: ret' >>chains.s
exits 0 timeout 120 pim-opt --remarks chains.s -o pim.s
contains err "in factors offloaded"
