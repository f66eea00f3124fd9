#!/bin/bash
# Probes and PIM instructions reach the models in program order, in pim-opt's output too.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

# The host's stores are still in a batch when the PIM load comes for their lines.
program prog <<'EOF'
main:	push rax
	lea rdi, [rip + array]
	mov [rdi], eax
	mov [rdi + 64], eax
	call kernel
	mov [rdi + 128], eax
	pop rax
	xor eax, eax
	ret
kernel:	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi]
	ret
	.bss
	.balign 256
array:	.skip 256
EOF
equal "$(counts .host.lines_written_back ./prog)" 2
equal "$(counts '[.host.lines_written_back, .host.instructions]' --region=kernel ./prog)" "[2,1]"

cat >loop.c <<'EOF'
void scale(float *a, const float *b, float by, long n)
{
    for (long i = 0; i < n; i++)
        a[i] += b[i] * by;
}
EOF
compile main <<'EOF'
#include <stdio.h>
enum { COUNT = 100003 };
void scale(float *a, const float *b, float by, long n);
static float a[COUNT], b[COUNT];
int main(void)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        b[i] = i % 91;
    scale(a, b, 1.5, COUNT);
    scale(b + 1, b, 0.25, 1000);
    for (int i = 0; i < COUNT; i++)
        sum += a[i] + b[i];
    printf("%a\n", sum);
}
EOF
cc -O2 -fno-tree-vectorize -S loop.c
cc main.o loop.s -o native
pim-opt --offload=always loop.s | pim-as --profile -o loop.o
pim-ld main.o loop.o -o prog
equal "$(./prog)" "$(./native)"
equal "$(counts '.pim.instructions > 0 and .host.instructions > 1000' ./prog)" true
equal "$(cat out)" "$(./native)"
