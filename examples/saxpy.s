# void saxpy(float *y, const float *x, size_t n, float a)
#
# y[i] = a * x[i] + y[i], computed in memory. The loop is written for one vault's
# 256 bytes and with virtual registers; pim-opt widens it and chooses real ones.

	.intel_syntax noprefix
	.text
	.globl saxpy
	.type saxpy, @function
saxpy:					# y: rdi, x: rsi, n: rdx, a: xmm0
	PIM_256B_BROADCAST_DWORD VR0, xmm0
	xor eax, eax
	mov rcx, rdx
	and rcx, -64			# the elements in whole vectors
	jz .Lrest
.Lloop:
	PIM_256B_LOAD_DWORD VR1, [rsi+rax*4]
	PIM_256B_LOAD_DWORD VR2, [rdi+rax*4]
	PIM_256B_VFMADD_DWORD VR2, VR0, VR1, VR2
	PIM_256B_STORE_DWORD [rdi+rax*4], VR2
	add rax, 64
	cmp rax, rcx
	jb .Lloop
.Lrest:					# a last operand limits the lanes that run
	sub rdx, rax
	PIM_256B_LOAD_DWORD VR1, [rsi+rax*4], rdx
	PIM_256B_LOAD_DWORD VR2, [rdi+rax*4], rdx
	PIM_256B_VFMADD_DWORD VR2, VR0, VR1, VR2
	PIM_256B_STORE_DWORD [rdi+rax*4], VR2, rdx
	ret
	.size saxpy, . - saxpy

	.section .note.GNU-stack, "", @progbits
