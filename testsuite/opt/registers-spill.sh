#!/bin/bash
# Spills stay out of loops, and out of slots that the code uses itself.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >in.s <<'END'
.globl f
f:  PIM_8192B_VINDEX_DWORD VR0
    PIM_8192B_SPILL_DWORD 0, VR0
    PIM_8192B_LOAD_DWORD VR1, [rsi]
    PIM_8192B_LOAD_DWORD VR2, [rdx]
top:
    PIM_8192B_VMUL_DWORD VR3, VR1, VR2
    PIM_8192B_VADD_DWORD VR2, VR3, VR2
    dec ecx
    jnz top
    PIM_8192B_VADD_DWORD VR2, VR2, VR0
    PIM_8192B_STORE_DWORD [rdi], VR2
    ret
END
exits 0 pim-opt --offload=off --remarks in.s
contains err 'in.s:2: remark: f: assigned 5 values to 4 registers of vaults 0-31; spilled none'

exits 0 pim-opt --offload=off --remarks --set=vpu.registers=3 in.s
contains err 'spilled 1 (VR0) with 1 spill and 2 fills'
contains out 'PIM_8192B_SPILL_DWORD 8192, V_0_R65536b_'
sed -n '/^top:/,/jnz/p' out >loop
equal "$(grep -c PIM_ loop)" 2
pim-as --set=vpu.registers=3 - <out

# Named registers fill the machine, so VR0 borrows one: not the one that takes the result.
cat >in.s <<'END'
.globl main
main:
    PIM_512B_BROADCAST_QWORD VR0, 40
    PIM_256B_BROADCAST_DWORD V_1_R2048b_0, 1
    PIM_512B_BROADCAST_DWORD V_0_R4096b_1, 2
    PIM_512B_VTRUNC_QWORD V_0_R2048b_0, VR0
    PIM_512B_VADD_DWORD V_0_R4096b_0, V_0_R4096b_0, V_0_R4096b_1
    PIM_512B_EXTRACT_DWORD eax, V_0_R4096b_0, 1
    PIM_512B_EXTRACT_DWORD ecx, V_0_R4096b_0, 64
    add eax, ecx
    ret
END
pim-opt --set=vaults=2 --set=vpu.registers=2 in.s -o out.s
equal "$(grep -c FILL out.s)" 2
pim-as out.s -o out.o
pim-ld out.o -o program
exits $((40 + 2 + 1 + 2)) ./program
