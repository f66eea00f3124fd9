#!/bin/bash
# One line in a user's description is a new instruction, in a word with the old ones.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

cat >mine.isa <<'END'
extend amc
operand total  scalar  15:9  reads writes
format sum  "{total}, {va}, {k}"  slot=arithmetic  form=0  bits=op,form,total,va,k  zero=42:22  repeats
square  vv   unit=lane_mul  lanes=i64  { d = a * a }
sum     sum  unit=lane_int  lanes=i64  { total += a }
bodd    test unit=branch  flow=branch  lanes=i64  { TAKEN = a & 1 }
END
make_try
device squares --isa=mine.isa <<'END'
	.globl squares
squares:
	iota s0.v0 || repeat 32
	square s0.v1, s0.v0 || add s1.v1, s0.v0, 1 || repeat 32
	sum s0.r2, s0.v1 || sum s1.r2, s1.v1 || repeat 10
	repeat 32 || bodd s0.r1, 1f
	st s1.r2, [s1.r0, 8]
1:	st s0.r2, [s0.r0] || halt
END
pim-ld try.o squares.o -o try
rm mine.isa
every_way 0 ./try squares 0 1 2
equal "$(cat out)" "285 55 0 0"
PIM_SIM_SIMD=sse2 exits 0 ./try squares 0 1 3
equal "$(cat out)" "285 0 0 0"
