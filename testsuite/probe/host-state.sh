#!/bin/bash
# No probe changes a register, a flag or the red zone, on the quick way or the slow one.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

need_cpu avx512bw

# Every state is loaded, taken through probes of each kind, and stored again.
assemble cross --profile <<'EOF'
	.macro each_gpr action
	.set at, 0
	.irp name, rax, rcx, rdx, rbx, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	\action \name, at
	.set at, at + 8
	.endr
	.endm
	.macro load name, at
	mov \name, [rip + before + \at]
	.endm
	.macro store name, at
	mov [rip + after + \at], \name
	.endm
	.macro each_vector action
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	\action \n
	.endr
	.endm
	.macro load_vector n
	vmovups zmm\n, [rip + before + 320 + 64 * \n]
	.if \n < 8
	kmovq k\n, [rip + before + 256 + 8 * \n]
	.endif
	.endm
	.macro store_vector n
	vmovups [rip + after + 320 + 64 * \n], zmm\n
	.if \n < 8
	kmovq [rip + after + 256 + 8 * \n], k\n
	.endif
	.endm

	.globl cross
cross:	.irp name, rbx, rbp, r12, r13, r14, r15
	push \name
	.endr
	push [rip + before + 120]
	popfq
	vmovups zmm0, [rip + before + 128]
	vmovups [rsp - 128], zmm0
	vmovups zmm0, [rip + before + 192]
	vmovups [rsp - 64], zmm0
	each_vector load_vector
	each_gpr load
	fld1
	jmp 1f
1:	vmovups [rip + spare]{k1}, zmm1
	jmp 1f
1:	fistp dword ptr [rip + one]
	each_gpr store
	each_vector store_vector
	vmovups zmm0, [rsp - 128]
	vmovups [rip + after + 128], zmm0
	vmovups zmm0, [rsp - 64]
	vmovups [rip + after + 192], zmm0
	pushfq
	pop [rip + after + 120]
	cld
	vzeroupper
	.irp name, r15, r14, r13, r12, rbp, rbx
	pop \name
	.endr
	ret
	.lcomm spare, 64
	.section .note.GNU-stack, "", @progbits
EOF
compile main <<'EOF'
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
enum { WORDS = 40 + 32 * 8, FLAGS = 15, STATUS_AND_DIRECTION = 0xcd5 };
unsigned long before[WORDS], after[WORDS];
int one;
void cross(void);
int main(void)
{
    for (int round = 0; round < 500; round++) {
        for (int i = 0; i < WORDS; i++)
            before[i] = (unsigned long)mrand48() * 0x9e3779b97f4a7c15;
        before[FLAGS] &= STATUS_AND_DIRECTION;
        errno = round;
        one = 0;
        cross();
        after[FLAGS] &= STATUS_AND_DIRECTION;
        assert(memcmp(before, after, sizeof after) == 0 && errno == round && one == 1);
    }
}
EOF
pim-ld main.o cross.o -o prog
./prog
equal "$(counts '.host.instructions > 0' ./prog)" true
