#!/bin/bash
# The host's figures are the same whatever the address space, path and environment.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

probe main -fno-builtin <<'EOF'
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
enum { BYTES = 20000 };
static char global[BYTES];
static _Thread_local char own[BYTES];
static __attribute__((noipa)) void touch(char *place)
{
    memset(place, 1, BYTES / 2);
    for (int i = 0; i < BYTES - 8; i += 24)
        *(volatile long *)(place + i) += global[i];
}
static __attribute__((noipa)) void aligned(void)
{
    _Alignas(64) char local[BYTES];
    touch(local);
}
static void *everywhere(void *unused)
{
    char local[BYTES];
    char *places[] = {global, own, local, malloc(BYTES), malloc(5 << 20), aligned_alloc(8192, BYTES),
                      mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        touch(places[i]);
    aligned();
    return NULL;
}
int main(int argc, char **argv)
{
    for (const char *at = argv[1]; *at; at++)
        global[0] += *at + *getenv("PATH");
    everywhere(NULL);
    return 0;
}
EOF
long=$(printf 'd%.0s' {1..200})
mkdir "$long"
pim-ld main.o -o prog
cp prog "$long/renamed"
figures='[.time_ns, .energy_nj, .host, .vaults]'
first=$(counts "$figures" setarch x86_64 ./prog argument)
for size in 1 9 300 5000; do
    # setarch turns the randomisation back on.
    equal "$(EXTRA=$(printf "%${size}s") counts "$figures" setarch x86_64 "$long/renamed" argument)" "$first"
    equal "$(EXTRA=$(printf "%${size}s") counts "$figures" "$long/renamed" argument)" "$first"
done
