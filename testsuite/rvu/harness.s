# void run_case(const void *code, const struct state *before, struct state *after, bool avx512)
#
# Loads a whole machine state, jumps to one instruction under test, and saves
# the state that it leaves. It jumps because PIM registers do not survive a call.

	.intel_syntax noprefix

# struct state, in state.h
	.equ SPILLED, 8 * 8192
	.equ HOST_VECTORS, SPILLED + 2 * 8192
	.equ HOST_GPRS, HOST_VECTORS + 32 * 64
	.equ HOST_FLAGS, HOST_GPRS + 16 * 8
	.equ HOST_MXCSR, HOST_FLAGS + 8

.macro move direction, instruction, register, offset
	.ifc \direction, load
	\instruction \register, [rdi+\offset]
	.else
	\instruction [rdi+\offset], \register
	.endif
.endm

# Moves the host's registers, except rsp and rdi, from or to the state at rdi.
.macro move_host direction
	cmp byte ptr [rip+has_avx512], 0
	je .Lsse\@
	.irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	move \direction, vmovdqu64, zmm\i, HOST_VECTORS+64*\i
	.endr
	jmp .Lgeneral\@
.Lsse\@:
	.irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	move \direction, movdqu, xmm\i, HOST_VECTORS+64*\i
	.endr
.Lgeneral\@:
	.set slot, HOST_GPRS
	.irp register, rax,rcx,rdx,rbx,,rbp,rsi,,r8,r9,r10,r11,r12,r13,r14,r15
	.ifnb \register
	move \direction, mov, \register, slot
	.endif
	.set slot, slot + 8
	.endr
.endm

	.bss
	.balign 8
next_case:	.skip 8
caller_mxcsr:	.skip 4
has_avx512:	.skip 1

	.data
	.balign 8
	.globl cases
cases:

	.text
	.globl run_case
	.type run_case, @function
run_case:
	.irp register, rbx,rbp,r12,r13,r14,r15,rdx
	push \register
	.endr
	mov [rip+next_case], rdi
	mov [rip+has_avx512], cl
	stmxcsr [rip+caller_mxcsr]
	mov rdi, rsi

	.irp offset, 0,8192
	PIM_8192B_LOAD_DWORD V_0_R65536b_0, [rdi+SPILLED+\offset]
	PIM_8192B_SPILL_DWORD \offset, V_0_R65536b_0
	.endr
	.irp i, 0,1,2,3,4,5,6,7
	PIM_8192B_LOAD_DWORD V_0_R65536b_\i, [rdi+8192*\i]
	.endr
	move_host load
	ldmxcsr [rdi+HOST_MXCSR]
	push qword ptr [rdi+HOST_FLAGS]
	popfq
	mov rdi, [rdi+HOST_GPRS+7*8]
	jmp qword ptr [rip+next_case]

	.include "cases.s"

.Lfinish:
	xchg rdi, [rsp]
	pushfq
	pop qword ptr [rdi+HOST_FLAGS]
	pop qword ptr [rdi+HOST_GPRS+7*8]
	stmxcsr [rdi+HOST_MXCSR]
	move_host save
	.irp i, 0,1,2,3,4,5,6,7
	PIM_8192B_STORE_DWORD [rdi+8192*\i], V_0_R65536b_\i
	.endr
	.irp offset, 0,8192
	PIM_8192B_FILL_DWORD V_0_R65536b_0, \offset
	PIM_8192B_STORE_DWORD [rdi+SPILLED+\offset], V_0_R65536b_0
	.endr

	ldmxcsr [rip+caller_mxcsr]
	cmp byte ptr [rip+has_avx512], 0
	je .Lreturn
	vzeroupper
.Lreturn:
	.irp register, r15,r14,r13,r12,rbp,rbx
	pop \register
	.endr
	ret
	.size run_case, . - run_case

	.section .note.GNU-stack, "", @progbits
