#!/bin/bash
# A threaded C program gives its native results with atomics and vector loops offloaded.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >main.c <<'EOF'
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
static atomic_ulong hits[4], bits, sum, gate;
unsigned long guarded, row[4096];
static void *work(void *id)
{
    const unsigned long mine = 1UL << (long)id;
    for (int i = 0; i < 2000; i++) {
        hits[i % 4]++;
        bits |= mine;
        if (!(bits & mine))
            __builtin_trap();
        bits &= ~mine;
        for (unsigned long old = sum; !atomic_compare_exchange_weak(&sum, &old, old + i);)
            continue;
        while (i % 100 == 0 && atomic_exchange(&gate, 1))
            continue;
        if (i % 100 == 0)
            guarded += 3, gate = 0;
    }
    return NULL;
}
int main(void)
{
    pthread_t threads[3];
    for (long i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    for (unsigned long i = 0; i < guarded * 20; i++)
        row[i]++;
    printf("%lu %lu %lu %lu %lu\n", +hits[3], +bits, +sum, guarded, row[3599] + row[3600]);
}
EOF
for compiler in gcc clang; do
    command -v $compiler >/dev/null || continue
    PIM_CC=$compiler exits 0 pim-cc -O2 -pthread --pim-offload-atomics --pim-offload=always \
        --pim-remarks main.c -o $compiler.out
    for command in INC8 BWR CASEQ8 BWR8R; do
        contains err "in work offloaded as $command"
    done
    pim-objdump -d $compiler.out >listing
    contains listing _VADD_QWORD
    equal "$(./$compiler.out)" "1500 0 5997000 180 1"
done

cat >count.c <<'EOF'
unsigned long bins[64];
int main(int argc, char **argv) { bins[argc]++; return !argv; }
EOF
exits 0 pim-compare --offload-atomics --json=both.json -- -O2 count.c
equal "$(jq -c '[.identical, .baseline.pim.instructions, .offloaded.pim.instructions]' both.json)" \
    "[true,0,1]"
