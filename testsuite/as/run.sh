#!/bin/bash
# Every kind of symbol leads to the right address when the program runs.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >kernel.s <<'END'
.globl kernel
kernel:
mov rax, -BYTES
1:
PIM_16B_LOAD_DWORD V_0_R128b_0, [rax+addends+BYTES]
PIM_16B_LOAD_DWORD V_0_R128b_1, [rax+.Lmore+BYTES]
PIM_16B_VADD_DWORD V_0_R128b_0, V_0_R128b_0, V_0_R128b_1
.irp source, own+4, .Lmerged
PIM_16B_BROADCAST_DWORD V_0_R128b_1, [\source]
PIM_16B_VADD_DWORD V_0_R128b_0, V_0_R128b_0, V_0_R128b_1
.endr
PIM_16B_STORE_DWORD [rax+sums+BYTES], V_0_R128b_0
add rax, 16
jne 1b
ret
.equ BYTES, 32
.data
own: .long 0, 100
.Lmore: .long 10, 20, 30, 40, 50, 60, 70, 80
.section .rodata.cst4,"aM",@progbits,4
.long 5
.Lmerged: .long 1000
END
cat >main.c <<'END'
#include <stdio.h>
int addends[8] = {1, 2, 3, 4, 5, 6, 7, 8}, sums[8];
void kernel(void);
int main(void)
{
    kernel();
    for (int i = 0; i < 8; i++)
        printf("%d\n", sums[i]);
}
END
cc -fPIC -c main.c
pim-as kernel.s -o kernel.o
pim-ld -shared kernel.o -o libkernel.so
for way in '-pie kernel.o' '-no-pie kernel.o' '-static kernel.o' ./libkernel.so; do
    # shellcheck disable=SC2086
    pim-ld main.o $way -o program
    equal "$(./program | xargs)" '1111 1122 1133 1144 1155 1166 1177 1188'
done
