#!/bin/bash
# Elements outside a mask are no flops, so they cannot raise a kernel's share of the peak.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

make_try
device some <<'END'
	.globl some
some:	mov s0.m0, s0.r1 || repeat 32
	fma s0.v0, s0.v1, s0.v2, s0.v3, s0.m0 || fadd s1.v0, s1.v1, s1.v2 || repeat 10
	stfadd s0.v1, [s0.r0], s0.m0 || not s0.m0, s0.m0 || repeat 4
	repeat 32 || halt
END
pim-ld try.o some.o -o try
for way in --no-progress --functional; do
    exits 0 pim-sim $way --json=report.json ./try some 0 1 0xff0b
    equal "$(jq .launched.flops report.json)" $((2 * 5 + 10 + 3))
done
