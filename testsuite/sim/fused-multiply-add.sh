#!/bin/bash
# Without an FMA instruction, the simulator still gives its bits, in every mode.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

need_cpu fma
for lane in DWORD QWORD; do
    assemble $lane <<EOF
	.globl fused_$lane
fused_$lane:
	PIM_8192B_LOAD_$lane V_0_R65536b_0, [rdi]
	PIM_8192B_LOAD_$lane V_0_R65536b_1, [rdi+8192]
	PIM_8192B_LOAD_$lane V_0_R65536b_2, [rdi+16384]
	PIM_8192B_VFMADD_$lane V_0_R65536b_0, V_0_R65536b_0, V_0_R65536b_1, V_0_R65536b_2
	PIM_8192B_STORE_$lane [rdi+24576], V_0_R65536b_0
	ret
EOF
done
cat >main.c <<'EOF'
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <xmmintrin.h>
enum { LANES = 8192 / sizeof(REAL), WIDTH = 8 * sizeof(REAL), BIAS = (1 << (WIDTH - FRACTION - 2)) - 1 };
union lane { REAL real; BITS bits; } v[4][LANES];
void FUSED(void *);
static BITS number(void)
{
    static const int exponents[] = {0, 0, 1, 2, BIAS / 2, BIAS - FRACTION, BIAS - 1, BIAS, BIAS,
                                    BIAS + 1, BIAS + FRACTION, 2 * BIAS, 2 * BIAS + 1};
    const BITS all = ((BITS)1 << FRACTION) - 1, any = (uint64_t)lrand48() << 31 ^ lrand48();
    const BITS fractions[] = {any & all, any & all, 0, any & 3, all - (any & 3), all & all << lrand48() % FRACTION};
    return (BITS)(lrand48() & 1) << (WIDTH - 1) | (BITS)exponents[lrand48() % 13] << FRACTION | fractions[lrand48() % 6];
}
int main(void)
{
    for (int round = 0; round < 16 * 30; round++) {
        for (int i = 0; i < LANES; i++) {
            v[0][i].bits = number(), v[1][i].bits = number(), v[2][i].bits = number();
            if (i % 4 == 0) /* nearly all cancels */
                v[2][i].real = -v[0][i].real * v[1][i].real, v[2][i].bits += lrand48() % 3 - 1;
        }
        _mm_setcsr(0x1f80 | (round & 7) << 13 | (round & 8) << 3);
        FUSED(v);
        for (int i = 0; i < LANES; i++) {
            union lane want = v[2][i];
            __asm__ volatile(INSTRUCTION " %2, %1, %0" : "+x"(want.real) : "x"(v[0][i].real), "x"(v[1][i].real));
            if (want.bits != v[3][i].bits && (want.real == want.real || v[3][i].real == v[3][i].real))
                return printf("mode %d: %a * %a + %a gave %a, not %a\n", round % 16, v[0][i].real,
                              v[1][i].real, v[2][i].real, v[3][i].real, want.real), 1;
        }
    }
}
EOF
compile single -DREAL=float -DBITS=uint32_t -DFRACTION=23 -DFUSED=fused_DWORD \
    -DINSTRUCTION='"vfmadd231ss"' <main.c
compile double -DREAL=double -DBITS=uint64_t -DFRACTION=52 -DFUSED=fused_QWORD \
    -DINSTRUCTION='"vfmadd231sd"' <main.c
for precision in single double; do
    pim-ld $precision.o DWORD.o QWORD.o -o prog
    PIM_SIM_SIMD=sse2 ./prog
done
