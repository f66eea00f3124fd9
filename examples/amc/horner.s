# horner: s0.v1 = p(s0.v0), by Horner's rule. s0.r8 points at s0.r9 coefficients, one or more,
# the highest power first. It changes s0.v2 and s0.r20 to s0.r22, and returns through s0.r31.
#
# This is a plain sequence: one operation to a line, each as if the one before had finished.
# pim-opt packs it into words and puts in the waits, and only then will pim-as take it.

	.isa amc

	.text
	.globl horner
	.type horner, @function
horner:
	mov s0.r20, s0.r8
	sub s0.r21, s0.r9, 1
	ld s0.r22, [s0.r20], 8
	mov s0.v1, s0.r22 || repeat 32
	blez s0.r21, .Ldone
.Lterm:
	ld s0.r22, [s0.r20], 8
	mov s0.v2, s0.r22 || repeat 32
	fma s0.v1, s0.v1, s0.v0, s0.v2 || repeat 32
	loop s0.r21, .Lterm
.Ldone:
	ret s0.r31
	.size horner, . - horner
