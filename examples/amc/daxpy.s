# daxpy(n, a, x, y): y[i] = a * x[i] + y[i] for n doubles, on any number of lanes.
#
# A lane has four slices, s0 to s3, each with its own registers. One instruction, a word,
# tells all four what to do: its atoms are joined by ||, and "repeat 32" runs those on
# vectors for 32 elements, one in each cycle. So a word covers a block of 128 elements.
#
# The lanes are dealt the blocks like cards, and the lane that is dealt the last, short
# block finishes the job. Every slice starts with the same registers:
#
#	r0 n	r1 a	r2 x	r3 y	r29 the lane's rank	r30 the number of lanes
#
# and keeps in them:
#
#	r0	the elements from its own place to the end
#	r2, r3	its place in x and y		r7	where its result goes
#	r5, r6	the way from one of its blocks to the next, in elements and in bytes

	.isa amc
	.set VECTOR, 32
	.set BLOCK, 4 * VECTOR

# One scalar operation in every slice, on two registers or on a register and a constant.
	.macro each op, d, a, b
	\op s0.\d, s0.\a, s0.\b || \op s1.\d, s1.\a, s1.\b ||
	\op s2.\d, s2.\a, s2.\b || \op s3.\d, s3.\a, s3.\b
	.endm

	.macro each_i op, d, a, i
	\op s0.\d, s0.\a, \i || \op s1.\d, s1.\a, \i ||
	\op s2.\d, s2.\a, \i || \op s3.\d, s3.\a, \i
	.endm

# Loads or stores a block.
	.macro block op, v, at
	\op s0.\v, [s0.\at] || \op s1.\v, [s1.\at] ||
	\op s2.\v, [s2.\at] || \op s3.\v, [s3.\at] || repeat VECTOR
	.endm

	.text
	.globl daxpy
	.type daxpy, @function
daxpy:
	# Nothing makes a lane wait for arithmetic: the program must. A product takes four
	# cycles and a sum two. Take out the "repeat 2", and pim-as says what is too early.
	each_i mul, r4, r29, BLOCK
	each_i mul, r5, r30, BLOCK
	repeat 2
	add s1.r4, s1.r4, VECTOR || add s2.r4, s2.r4, 2 * VECTOR ||
	add s3.r4, s3.r4, 3 * VECTOR || const s3.r8, VECTOR
	each_i shl, r6, r5, 3
	each_i shl, r7, r4, 3
	each sub, r0, r0, r4
	each add, r2, r2, r7
	each add, r3, r3, r7

	# A block is whole if the last slice has a whole vector.
	blt s3.r0, s3.r8, .Lshort
	block ld, v0, r2
	block ld, v1, r3
	jump .Ladvance

	# A lane does wait for a load, but only when it uses the value. So ask for the next
	# block early. All atoms of a word see the registers as they were before it, which
	# lets this one use v0 and refill it.
.Lstream:
	fma s0.v2, s0.v0, s0.r1, s0.v1 || ld s0.v0, [s0.r2] ||
	fma s1.v2, s1.v0, s1.r1, s1.v1 || ld s1.v0, [s1.r2] ||
	fma s2.v2, s2.v0, s2.r1, s2.v1 || ld s2.v0, [s2.r2] ||
	fma s3.v2, s3.v0, s3.r1, s3.v1 || ld s3.v0, [s3.r2] || repeat VECTOR
	block ld, v1, r3
	block st, v2, r7
.Ladvance:
	each sub, r0, r0, r5
	each_i add, r7, r3, 0
	each add, r2, r2, r6
	each add, r3, r3, r6
	bge s3.r0, s3.r8, .Lstream

	# The last whole block has nothing to fetch behind it.
	fma s0.v2, s0.v0, s0.r1, s0.v1 || fma s1.v2, s1.v0, s1.r1, s1.v1 ||
	fma s2.v2, s2.v0, s2.r1, s2.v1 || fma s3.v2, s3.v0, s3.r1, s3.v1 || repeat VECTOR
	block st, v2, r7

	# A count in a register is held to between 0 and 32, so a slice that is past the end
	# does nothing. A word has only one count, so the slices take turns.
.Lshort:
	.irp s, s0, s1, s2, s3
	ld \s\().v0, [\s\().r2] || repeat \s\().r0
	ld \s\().v1, [\s\().r3] || repeat \s\().r0
	fma \s\().v2, \s\().v0, \s\().r1, \s\().v1 || repeat \s\().r0
	repeat 5
	st \s\().v2, [\s\().r3] || repeat \s\().r0
	.endr
	halt
	.size daxpy, . - daxpy
