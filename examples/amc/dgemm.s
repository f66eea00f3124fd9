# dgemm(m, n, k, A, B, C): C += A * B on any number of lanes. The matrices hold doubles,
# row after row; A is m by k, B is k by n. Read daxpy.s first.
#
# A lane has no cache, but it has 64 vector registers, and any slice can read them all. As
# in Listing 3 of IBM's report, 48 of them hold a tile of B, 48 rows deep and 32 columns
# wide. Each slice then takes one row i of C, and adds to it, for each row p of the tile,
#
#	C[i][32 columns] += A[i][p] * B[p][32 columns]
#
# That is 48 words in which all four multipliers work in every cycle, while the operands of
# the next four rows arrive. Every sum is made in the order of p, as a plain C loop makes it.
#
#	for each band of 32 columns			.Lband
#		for each tile of 48 rows of B		.Ltile
#			for each 4 of this lane's rows	.Lrows
#
# At the edges, masks cut a tile's width, and a branch cuts its depth. A slice that has run
# out of rows does the last one again, and stores the same answer.
#
#	v0 to v11	the tile: row p is in slice p % 4, register p / 4
#	v12, v13	A[i][p], for p from 0 to 31 and from 32 to 47; their masks are m1 and m2
#	v14, v15	the next row of C and this one; their mask, and the tile's, is m0
#
#	r0, r1	the lane's number of rows; the columns left	r2	k
#	r3, r4, r5	the lane's first row of A; the band in B; the band in C
#	r6, r7	the bytes in a row of A; in a row of B or C	r8, r9	in four rows
#	r10, r11	the way to the slice's first row in A; in B or C
#	r12, r13	the way to the lane's last row in A; in C
#	r14, r15	the tile's start in A and B		r16	the depth left
#	r17, r18	the next row in A and C			r19, r20	the last ones
#	r21, r22	where this row's v13 comes from, and where its v15 goes
#	r23, r24	the rows left; the tile's last p	r25 to r28, r31	scratch

	.isa amc
	.set WIDTH, 32
	.set DEPTH, 48

	.macro each op, d, a, b
	\op s0.\d, s0.\a, s0.\b || \op s1.\d, s1.\a, s1.\b ||
	\op s2.\d, s2.\a, s2.\b || \op s3.\d, s3.\a, s3.\b
	.endm

	.macro each_i op, d, a, i
	\op s0.\d, s0.\a, \i || \op s1.\d, s1.\a, \i ||
	\op s2.\d, s2.\a, \i || \op s3.\d, s3.\a, \i
	.endm

	.macro each_mov d, a
	mov s0.\d, s0.\a || mov s1.\d, s1.\a || mov s2.\d, s2.\a || mov s3.\d, s3.\a
	.endm

	.macro each_ld v, at, mask
	ld s0.\v, [s0.\at], s0.\mask || ld s1.\v, [s1.\at], s1.\mask ||
	ld s2.\v, [s2.\at], s2.\mask || ld s3.\v, [s3.\at], s3.\mask || repeat WIDTH
	.endm

# Selects the first COUNT elements, given each one's number in s0.v15.
	.macro each_below mask, count
	cmplt s0.\mask, s0.v15, s0.\count || cmplt s1.\mask, s0.v15, s1.\count ||
	cmplt s2.\mask, s0.v15, s2.\count || cmplt s3.\mask, s0.v15, s3.\count || repeat WIDTH
	.endm

# Adds row P of the tile, which is in B, and leaves if that was the last. s0.r31 holds P.
	.macro step p, b, a, also:vararg
	fma s0.v15, \b, s0.\a[(\p) % WIDTH], s0.v15, s0.m0 ||
	fma s1.v15, \b, s1.\a[(\p) % WIDTH], s1.v15, s1.m0 ||
	fma s2.v15, \b, s2.\a[(\p) % WIDTH], s2.v15, s2.m0 ||
	fma s3.v15, \b, s3.\a[(\p) % WIDTH], s3.v15, s3.m0 || \also ||
	beq s0.r31, s0.r24, .Lstore || const s0.r31, \p + 1 || repeat WIDTH
	.endm

# Four steps, for register V of each slice.
	.macro steps v, a
	step 4*\v+0, s0.v\v, \a, nop.m
	step 4*\v+1, s1.v\v, \a, nop.m
	step 4*\v+2, s2.v\v, \a, nop.m
	step 4*\v+3, s3.v\v, \a, nop.m
	.endm

# The same, while the slices take turns to load TO. One at a time, they never fill the queue.
	.macro steps_and_load v, a, to, at, mask
	step 4*\v+0, s0.v\v, \a, ld s0.\to, [s0.\at], s0.\mask
	step 4*\v+1, s1.v\v, \a, ld s1.\to, [s1.\at], s1.\mask
	step 4*\v+2, s2.v\v, \a, ld s2.\to, [s2.\at], s2.\mask
	step 4*\v+3, s3.v\v, \a, ld s3.\to, [s3.\at], s3.\mask
	.endm

	.text
	.globl dgemm
	.type dgemm, @function
dgemm:
	# Each lane takes a run of rows: a multiple of 4, and as few as will do.
	each_i shl, r25, r30, 2
	each_i shl, r6, r2, 3
	each_i shl, r7, r1, 3
	each add, r26, r0, r25
	each_i shl, r8, r6, 2
	each_i sub, r26, r26, 1
	each_i shl, r9, r7, 2
	each div, r26, r26, r25
	mov s1.r10, s1.r6 || shl s2.r10, s2.r6, 1 || mul s3.r10, s3.r6, 3 || const s0.r10, 0
	mov s1.r11, s1.r7 || shl s2.r11, s2.r7, 1 || mul s3.r11, s3.r7, 3 || const s0.r11, 0
	repeat 21
	each_i shl, r26, r26, 2			# the length of a run
	blez s0.r1, .Ldone
	each mul, r27, r26, r29			# the first row of this one
	blez s0.r2, .Ldone
	repeat 2
	each sub, r0, r0, r27
	each mul, r25, r27, r6
	each mul, r27, r27, r7
	each min, r0, r0, r26
	repeat 1
	each_i sub, r26, r0, 1
	each add, r3, r3, r25
	each add, r5, r5, r27
	each mul, r12, r26, r6
	each mul, r13, r26, r7
	blez s0.r0, .Ldone

.Lband:
	each_mov r14, r3
	each_mov r15, r4
	each_mov r16, r2
	repeat 1

.Ltile:
	each_i min, r24, r16, DEPTH
	each_i sub, r25, r16, WIDTH
	each_i sub, r24, r24, 1
	each_i min, r25, r25, DEPTH-WIDTH
	iota s0.v15 || repeat WIDTH
	each mul, r26, r24, r7
	each_below m0, r1
	each_below m1, r16
	each_below m2, r25

	# Load the tile. Where B has too few rows, load its last one again.
	each add, r25, r15, r11
	each add, r26, r15, r26
	.irp v, v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11
	repeat 1
	each min, r27, r25, r26
	each add, r25, r25, r9
	each_ld \v, r27, m0
	.endr

	each add, r19, r14, r12
	each add, r20, r5, r13
	each add, r17, r14, r10
	each add, r18, r5, r11
	each min, r17, r17, r19
	each min, r18, r18, r20
	each_mov r23, r0
.Lfetch:
	each_ld v12, r17, m1
	each_ld v15, r18, m0

.Lrows:
	each_i add, r21, r17, 8*WIDTH
	each_mov r22, r18
	each add, r17, r17, r8
	each add, r18, r18, r9
	each min, r17, r17, r19
	each min, r18, r18, r20
	sub s0.r23, s0.r23, 4 || const s0.r31, 0
	const s0.r28, DEPTH - 1

	# The heart of it. A register is refilled as soon as it is free, long before its use.
	steps_and_load 0, v12, v13, r21, m2
	steps_and_load 1, v12, v14, r18, m0
	.irp v, 2, 3, 4, 5, 6, 7
	steps \v, v12
	.endr
	steps_and_load 8, v13, v12, r17, m1
	.irp v, 9, 10, 11
	steps \v, v13
	.endr

.Lstore:
	st s0.v15, [s0.r22], s0.m0 || mov s0.v15, s0.v14 ||
	st s1.v15, [s1.r22], s1.m0 || mov s1.v15, s1.v14 ||
	st s2.v15, [s2.r22], s2.m0 || mov s2.v15, s2.v14 ||
	st s3.v15, [s3.r22], s3.m0 || mov s3.v15, s3.v14 || repeat WIDTH || blez s0.r23, .Lnext
	beq s0.r24, s0.r28, .Lrows
	jump .Lfetch				# a shallow tile may have left before its loads

.Lnext:
	each_i mul, r25, r7, DEPTH
	each_i sub, r16, r16, DEPTH
	each_i add, r14, r14, 8*DEPTH
	repeat 1
	each add, r15, r15, r25
	bgtz s0.r16, .Ltile

	each_i sub, r1, r1, WIDTH
	each_i add, r4, r4, 8*WIDTH
	each_i add, r5, r5, 8*WIDTH
	bgtz s0.r1, .Lband
.Ldone:
	halt
	.size dgemm, . - dgemm
