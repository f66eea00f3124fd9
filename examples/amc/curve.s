# curve(n, x, y): y[i] = p(x[i]), where p is a polynomial of the host's. Three files meet:
#
#	curve-host.c	defines "coefficients" and "terms", and reads "points_done"
#	curve.s		defines "points_done", and calls horner
#	horner.s	comes from an archive
#
# This one is about linking, so it uses one slice and makes no effort to be quick.

	.isa amc
	.set VECTOR, 32

	.text
	.globl curve
	.type curve, @function
curve:					# n: r0, x: r1, y: r2
	# The lanes are dealt 32 points at a time. "la" finds a symbol, whoever defines it.
	mul s0.r3, s0.r29, VECTOR || la s0.r9, terms
	mul s0.r4, s0.r30, VECTOR || la s0.r8, coefficients
	la s0.r10, points_done || const s0.r11, 0
	ld s0.r9, [s0.r9]

.Lnext:					# r3 is the place, and r4 the way to the next
	sub s0.r5, s0.r0, s0.r3
	shl s0.r6, s0.r3, 3
	min s0.r5, s0.r5, VECTOR || blez s0.r5, .Ldone
	add s0.r7, s0.r1, s0.r6
	add s0.r6, s0.r2, s0.r6
	add s0.r3, s0.r3, s0.r4
	add s0.r11, s0.r11, s0.r5
	ld s0.v0, [s0.r7] || repeat s0.r5
	# No result may be on its way when control leaves the file: the callee cannot know of it.
	call s0.r31, horner
	st s0.v1, [s0.r6] || repeat s0.r5 || jump .Lnext

	# The vault makes this addition, so lanes that end together lose nothing.
.Ldone:	stadd s0.r11, [s0.r10] || halt
	.size curve, . - curve

	.bss
	.balign 8
	.globl points_done
	.type points_done, @object
points_done:
	.zero 8
	.size points_done, 8
