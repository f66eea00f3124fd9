#!/bin/bash
# The figures are the same whatever the address space, path and environment.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
compile main <<'EOF'
#include "kernels.h"
#include <sys/mman.h>
static int global[64];
static _Thread_local int own[64];
static __attribute__((noinline)) void aligned(void)
{
    _Alignas(1024) int local[64] = {0};
    add(local, local, local);
}
int main(int argc, char **argv)
{
    int local[64] = {0};
    int *places[] = {global, own, local, malloc(256), malloc(1 << 20), malloc(5 << 20),
                     aligned_alloc(8192, 8192), aligned_alloc(8192, 1 << 20),
                     mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        for (int times = 1 << i; times > 0; times--)
            add(places[i], places[i], places[i]);
    if (argc > 1)
        aligned();
}
EOF
long=$(printf 'd%.0s' {1..200})
mkdir "$long"
pim-ld main.o kernels.o -o prog
cp prog "$long/renamed"
first=$(counts .vaults ./prog)
for size in 1 300 5000; do
    # setarch turns the randomisation back on.
    equal "$(EXTRA=$(printf "%${size}s") counts .vaults setarch x86_64 "$long/renamed")" "$first"
done

setarch -R true || skip "address-space randomisation cannot be turned off"
pim-ld -static main.o kernels.o -o static
cp static "$long.static"
for pair in "prog $long/renamed" "static $long.static"; do
    first=$(counts .vaults "./${pair% *}" aligned)
    for size in 1 9 300 5000; do
        equal "$(EXTRA=$(printf "%${size}s") counts .vaults "./${pair#* }" aligned)" "$first"
    done
done
