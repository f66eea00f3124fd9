#!/bin/bash
# OpenMP's threads run an offloaded loop side by side, and a region has the work of all.
# shellcheck source=testsuite/programs/lib.sh
. "$(dirname "$0")/lib.sh"

echo 'int main(void) {}' | cc -fopenmp -x c - -o empty || skip "cc has no OpenMP"
flags+=(-fopenmp)
build <<'END'
enum { THREADS = 4, ROUNDS = 200 };
static int terms[THREADS][COUNT], totals[THREADS][COUNT];
__attribute__((noinline)) void add(int *restrict to, const int *restrict from)
{
    for (long i = 0, end = count; i < end; i++)
        to[i] += from[i];
}
__attribute__((noinline)) void share(void)
{
#pragma omp parallel for num_threads(THREADS) schedule(static, 1)
    for (int i = 0; i < THREADS * ROUNDS; i++)
        add(totals[i % THREADS], terms[i % THREADS]);
}
static void parallel(void)
{
    for (int i = 0; i < THREADS * COUNT; i++)
        terms[i / COUNT][i % COUNT] = i;
    share();
    for (int i = 0; i < THREADS * COUNT; i++)
        assert(totals[i / COUNT][i % COUNT] == ROUNDS * i);
}
int main(int argc, char **argv) { CASE(parallel); }
END
unset OMP_DYNAMIC OMP_THREAD_LIMIT
alike parallel --region=share
equal "$(jq -c '[.threads, .pim.bytes_written]' report.json)" "[4,$((4 * 200 * 4096 * 4))]"
