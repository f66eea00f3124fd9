#!/bin/bash
# What each switch of the chunk loop does for the modelled time of a sum, without spilling.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >sum.c <<'EOF'
void sum(long n, int *a, const int *b, const int *c)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] + c[i];
}
EOF
# The arrays are 16 bytes off, as malloc's are, and in no cache.
cat >main.c <<'EOF'
#include <stdint.h>
#include <sys/mman.h>
enum { N = 1 << 18, ROW = 8192 };
void sum(long n, int *a, const int *b, const int *c);
int main(void)
{
    char *pages = mmap(0, 16 * N, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *a = (int *)((uintptr_t)pages / ROW * ROW + ROW + 3 * 256 + 16);
    sum(N - 1, a, a + N, a + 2 * N);
}
EOF
cc -O1 -S sum.c
cc -O1 -c main.c

# run OPTION...: prints the share of the vaults' peak, in per cent.
run() {
    exits 0 pim-opt --offload=always --remarks "$@" sum.s -o fast.s
    contains err "spilled none"
    pim-as fast.s -o fast.o
    pim-ld main.o fast.o -o fast
    pim-sim --region=sum --json=report.json ./fast 2>report
    json report.json '100 * .bandwidth_gb_per_s / .peak_gb_per_s | floor'
}

all=$(run)
((all >= 85)) || fail "the sum reaches $all%"
# Only the peeled chunk and its neighbours leave their vaults.
(($(json report.json .pim.remote_bytes) < 3 * 8192)) || fail "$(cat report)"

unpeeled=$(run --peel=off) batched=$(run --pipeline=off) plain=$(run --pipeline=off --unroll=1)
bare=$(run --pipeline=off --unroll=1 --peel=off)
((bare < plain && plain < batched && plain < all && unpeeled < all)) ||
    fail "bare $bare, peeled $plain, batched $batched, unpeeled $unpeeled, all $all"

narrow=$(run --vector-size=1024)
((narrow >= 85)) || fail "groups in turn reach $narrow%"
contains report "32 VPUs had work"
(($(json report.json .pim.remote_bytes) < 3 * 8192)) || fail "$(cat report)"
run --vector-size=1024 --vpu=off >share
contains report " 4 VPUs had work"
