# The kernels that jobs.c runs. Each "repeat" that stands alone waits for a result.

	.macro kernel name
	.globl \name
	.type \name, @function
\name:
	.endm

# describe(out, integer, double, 12 more, last): five words for each rank, from all four slices.
	kernel describe
	mul s0.r20, s0.r29, 40 || mul s1.r20, s1.r29, 40 || mul s2.r20, s2.r29, 40 || mul s3.r20, s3.r29, 40
	repeat 4
	add s0.r0, s0.r0, s0.r20 || add s1.r0, s1.r0, s1.r20 || add s2.r0, s2.r0, s2.r20 || add s3.r0, s3.r0, s3.r20
	repeat 2
	st s0.r30, [s0.r0] || st s1.r1, [s1.r0, 8] || st s2.r2, [s2.r0, 16] || st s3.r15, [s3.r0, 24]
	st s0.r21, [s0.r0, 32]
	mov s0.r21, 99
	repeat 2
	halt

# relay(turn, first): waits until *turn is first less its rank, and adds 1. So the last rank
# goes first, and each waits for a lane that was started after it.
	kernel relay
	sub s0.r1, s0.r1, s0.r29 || mov s1.r1, 1
	repeat 2
1:	ld s0.r2, [s0.r0]
	bne s0.r2, s0.r1, 1b
	stadd s1.r1, [s1.r0] || halt

# tally(cell, times): adds 32 to the cell so many times.
	kernel tally
	mov s0.v0, 1 || repeat 32
	repeat 2
1:	stadd s0.v0, [s0.r0], 0 || repeat 32 || loop s0.r1, 1b
	halt

# nested(out): through two calls, the host's variable plus the device's.
	kernel nested
	call s0.r31, outer
	st s0.r1, [s0.r0] || halt
outer:	call s1.r31, inner
	add s0.r1, s0.r1, s0.r2
	repeat 2
	ret s0.r31
inner:	la s0.r1, from_host + 8
	la s0.r2, from_device
	repeat 2
	ld s0.r1, [s0.r1]
	ld s0.r2, [s0.r2]
	fence
	ret s1.r31

	.data
from_device:
	.quad 2
