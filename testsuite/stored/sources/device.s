# The kernel 'halve': values[i] = (values[i] + r0) / 2 for 4 elements, with an entry of lanes.isa.
	.globl halve
	.type halve, @function
halve:	la s0.r1, values
	repeat 8
	repeat 4 || ld s0.v0, [s0.r1]
	repeat 4 || mean s0.v0, s0.v0, s0.r0 || jump 1f
	halt
1:	repeat 4 || st s0.v0, [s0.r1] || halt
	.size halve, . - halve
