# A seed: a device's source with each kind of section, symbol and relocation.
	.isa amc
	.globl scale
	.weak absent
	.type scale, @function
scale:	la s0.r8, table + 8 || la s1.r8, factor
	la s0.r9, absent || const s0.r11, 0
.Lnext:	ld s0.v0, [s0.r1] || repeat 4
	call s0.r31, helper
	blez s0.r5, .Lnext
	halt
	.size scale, . - scale

	.section .text.helper, "axG", @progbits, helper, comdat
	.globl helper
	.type helper, @function
helper:	ret s0.r31
	.size helper, . - helper

	.data
table:	.quad helper, factor + 4, count
	.bss
count:	.zero 8
	.comm shared, 16, 8
