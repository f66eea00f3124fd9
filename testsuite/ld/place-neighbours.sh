#!/bin/bash
# A compiler may reach an array from an address outside it, where a neighbour lies until
# placement parts them.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

cat >main.c <<'END'
#include <stdio.h>
enum { SIDE = 256, COUNT = SIDE * SIDE };
static int grid[SIDE][SIDE], totals[SIDE], early[COUNT], middle[COUNT], late[COUNT];
__attribute__((noinline)) static void add_columns(void)
{
    for (int column = 0; column < SIDE; column++)
        for (int row = 0; row < SIDE; row++)
            totals[column] += grid[row][column];
}
__attribute__((noinline)) static void shift(long first)
{
    for (long i = first; i < COUNT + 1000; i++)
        middle[i - 1000] = early[i - 1000] + 3 * late[i - 1000];
}
int main(int argc, char **argv)
{
    unsigned digest = 0;
    for (int i = 0; i < COUNT; i++)
        grid[i / SIDE][i % SIDE] = early[i] = i, late[i] = i ^ 5;
    add_columns();
    shift(999 + argc);
    for (int i = 0; i < COUNT; i++)
        digest = 31 * digest + totals[i % SIDE] + middle[i];
    printf("%u\n", digest);
}
END
cc main.c -o stock
for flags in -O2 '-O2 -fno-pie -no-pie' -O3; do
    read -ra words <<<"$flags"
    exits 0 pim-cc "${words[@]}" --pim-offload=always --pim-exclude=main --pim-remarks main.c -o program
    contains err "loop in shift offloaded"
    readelf -SW program >sections
    contains sections .pim.bss
    equal "$(./program)" "$(./stock)"
done
