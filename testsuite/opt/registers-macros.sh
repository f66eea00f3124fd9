#!/bin/bash
# Virtual registers work in macros and repeated blocks.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >in.s <<'END'
.macro square register
1:  PIM_256B_VMUL_DWORD \register, \register, \register
.endm
.macro sum operands:vararg
    PIM_256B_VADD_DWORD \operands
.endm
.macro aside register
    .subsection 1
2:  square \register
    jmp 3f
    .subsection 0
    jmp 2b
3:  square %VR3
.endm
.globl main
main:
.irp n, 1, 2, 3, 4, 5
    PIM_256B_BROADCAST_DWORD $\n, %VR\n
.endr
    square %VR2
    aside %VR4
.rept 3
    sum %VR1, %VR5, %VR5
.endr
.irp n, 2, 3, 4
    sum %VR\n, %VR5, %VR5
.endr
    PIM_256B_EXTRACT_DWORD $7, %VR5, %eax
    ret
END
for registers in 8 3; do
    pim-opt --vpu=off --set=vpu.registers=$registers in.s -o out.s
    pim-as out.s -o out.o
    pim-ld out.o -o program
    exits $((5 + 3 * 1 + 4 + 9 + 16)) ./program
done
contains out.s SPILL

# A body whose uses all come out alike stays one line.
printf '.rept 4\nPIM_64B_VINDEX_DWORD VR0\n.endr\n' >in.s
equal "$(pim-opt --vpu=off in.s | tail -n +2)" $'.rept 4\nPIM_64B_VINDEX_DWORD V_0_R512b_0\n.endr'
