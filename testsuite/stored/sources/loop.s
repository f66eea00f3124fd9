# A host loop, for a tuning file to name.
	.file "loop.c"
	.globl twice
	.type twice, @function
twice:	xorl %eax, %eax
1:	movl (%rdi,%rax,4), %edx
	addl %edx, %edx
	movl %edx, (%rdi,%rax,4)
	incq %rax
	cmpq %rsi, %rax
	jne 1b
	ret
	.size twice, . - twice
