# A seed: a small program with a loop, PIM instructions, and a kernel of device.s.
	.file 1 "kernel.c"
	.text
	.globl main, kernel
	.type kernel, @function
kernel:
	.cfi_startproc
	.loc 1 3 0
	xorl %eax, %eax
	leaq values(%rip), %rdx
.Lloop:
	addl $1, (%rdx,%rax,4)
	incq %rax
	cmpq $64, %rax
	jne .Lloop
	ret
	.cfi_endproc
	.size kernel, . - kernel

	.intel_syntax noprefix
	.type main, @function
main:
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rip+values]
	PIM_256B_VADD_DWORD V_0_R2048b_1, V_0_R2048b_0, V_0_R2048b_0
	PIM_256B_STORE_DWORD [rip+values+256], V_0_R2048b_1
	PIM_8B_LOAD_QWORD V_0_R64b_0, [rip+factor]
.ifdef THREAD_LOCAL
	PIM_8B_LOAD_QWORD V_0_R64b_0, fs:[own@tpoff]
	.tls_common own, 8, 8
.endif
	mov rax, [rip+scale@GOTPCREL]
	call kernel
	xor eax, eax
	ret
	.size main, . - main

	.comm factor, 8, 8
	.comm large, 0x1000000, 64
	.local values
	.comm values, 0x1000000, 256
	.section .note.GNU-stack, "", @progbits
