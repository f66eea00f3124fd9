# shellcheck shell=bash
# What the tests of launched kernels' reports share.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# device.o has these, of which the first two take an address in r0 and a count in r1:
#   scale   doubles r1 blocks of 32 doubles, from block rank * r1 on
#   bump    adds zeros to r1 blocks at their vaults
#   spin    counts r0 down, in 32 cycles of four fused multiply-adds each
cat >device.s <<'EOF'
	.isa amc
	.globl scale, bump, spin
	.type scale, @function
	.type bump, @function
	.type spin, @function
scale:	mul s0.r2, s0.r1, s0.r29
	repeat 4
	shl s0.r2, s0.r2, 8
	repeat 2
	add s0.r0, s0.r0, s0.r2
	repeat 2
1:	ld s0.v0, [s0.r0] || repeat 32
	fadd s0.v1, s0.v0, s0.v0 || repeat 32
	st s0.v1, [s0.r0], 8 || repeat 32 || loop s0.r1, 1b
	halt
	.size scale, . - scale
bump:	stfadd s0.v0, [s0.r0], 8 || repeat 32 || loop s0.r1, bump
	halt
	.size bump, . - bump
spin:	fma s0.v0, s0.v1, s0.v2, s0.v0 || fma s1.v0, s1.v1, s1.v2, s1.v0 ||
	fma s2.v0, s2.v1, s2.v2, s2.v0 || fma s3.v0, s3.v1, s3.v2, s3.v0 ||
	repeat 32 || loop s0.r0, spin
	halt
	.size spin, . - spin
EOF
pim-as -g device.s -o device.o

# host NAME [OPTION]...: links those with the C on standard input. The options are pim-as's.
host() {
    cat >"$1.c" <<'EOF'
#include <assert.h>
#include <pim/launch.h>
#include <stdlib.h>
#include <string.h>
extern const struct pim_kernel scale, bump, spin;
static inline pim_job start(const struct pim_kernel *kernel, int first, int lanes, long a, long b)
{
    const union pim_argument arguments[] = {pim_integer(a), pim_integer(b)};
    return pim_launch(kernel, pim_lane_range(first, lanes), arguments, 2, NULL);
}
#define finish(job) assert(pim_wait(job, NULL))
EOF
    cat >>"$1.c"
    cc -O2 -fno-inline -Wall -Werror -I"$top_srcdir/include" -S "$1.c" -o "$1.s"
    pim-as "${@:2}" "$1.s" -o "$1.o"
    pim-ld "$1.o" device.o -o "$1"
}
