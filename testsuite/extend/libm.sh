#!/bin/bash
# An expression may call libm, and the program's errno stays as it was.
# shellcheck source=testsuite/extend/lib.sh
. "$(dirname "$0")/lib.sh"

extension my.isa 'VEXP rr lanes=f32 unit=fp_div { d = expf(a) }'
assemble kernel --isa=my.isa <<'END'
	.globl pim_exp
pim_exp:
	PIM_64B_BROADCAST_DWORD V_0_R512b_0, xmm0
	PIM_64B_VEXP_DWORD V_0_R512b_0, V_0_R512b_0
	PIM_64B_EXTRACT_DWORD xmm0, V_0_R512b_0, 15
	ret
END
compile main <<<'#include <errno.h>
    #include <stdio.h>
    float pim_exp(float);
    int main(void) { errno = 0; float e = pim_exp(1), huge = pim_exp(1000);
                     return printf("%.5f %f %d\n", e, huge, errno) < 0; }'
pim-ld main.o kernel.o -o prog
equal "$(./prog)" '2.71828 inf 0'
exits 0 pim-sim ./prog
equal "$(cat out)" '2.71828 inf 0'
