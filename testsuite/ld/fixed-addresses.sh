#!/bin/bash
# Code that needs fixed addresses gets them, unless the user asks for PIE.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

cat >main.s <<'END'
.intel_syntax noprefix
.globl main
main:
    mov eax, offset value
    PIM_4B_LOAD_DWORD V_0_R32b_0, [rax]
    PIM_4B_EXTRACT_DWORD eax, V_0_R32b_0, 0
    ret
.data
value: .long 42
END
pim-as main.s -o main.o
quietly pim-ld main.o
exits 42 ./a.out
rejects R_X86_64_32 pim-ld -pie main.o
