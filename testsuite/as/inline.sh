#!/bin/bash
# Compilers' inline assembly may hold PIM instructions, and its errors name the C file.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >kernel.c <<'END'
static int table[64];
int *fill(int value)
{
    __asm__ volatile("PIM_256B_BROADCAST_DWORD {%1, %%V_0_R2048b_0|V_0_R2048b_0, %1}\n\t"
                     "PIM_256B_STORE_DWORD {%%V_0_R2048b_0, %0|%0, V_0_R2048b_0}; " LAST
                     : "=m"(table)
                     : "r"(value));
    return table;
}
END
# clang leaves Intel syntax after inline assembly, which no assembler survives.
for compiler in 'gcc -masm=att' 'gcc -masm=intel' 'clang -fno-integrated-as'; do
    command -v "${compiler%% *}" >/dev/null || continue
    $compiler -O2 -g -DLAST='"PIM_FENCE"' -S kernel.c
    pim-as kernel.s -o kernel.o
    objdump -dlr kernel.o >code
    equal "$(grep -c __pim_issue code)" 3
    contains code kernel.c:4
    objdump -r -j .pim.text kernel.o | grep -q 'R_X86_64_PC32 *table$'
done

need_program gcc
gcc -O2 -DLAST='"PIM_FENCE 1"' -S kernel.c
echo bogus >>kernel.s
rejects 'kernel.c:5:' pim-as kernel.s
contains err "kernel.s:$(wc -l <kernel.s): error"
