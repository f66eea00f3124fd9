# One function for each issued instruction set, and one for the entries of mine.isa.
	.intel_syntax noprefix
	.globl with_rvu, with_mine, with_hmc, with_aim

	.type with_rvu, @function
with_rvu:			# the sum of the squares of the first rdi numbers
	PIM_512B_LOAD_DWORD V_0_R4096b_0, [rip+numbers], rdi
	PIM_512B_VMUL_DWORD V_2_R4096b_1, V_0_R4096b_0, V_0_R4096b_0
	PIM_512B_VHADD_DWORD V_2_R4096b_1, V_2_R4096b_1
	PIM_512B_EXTRACT_DWORD eax, V_2_R4096b_1, 0
	ret
	.size with_rvu, . - with_rvu

	.type with_mine, @function
with_mine:			# the saturating sum of numbers[i] + edi, and xmm0 * xmm0 + xmm0 at rsi
	PIM_256B_FETCH_DWORD V_0_R2048b_0, [rip+numbers]
	PIM_256B_BROADCAST_DWORD V_0_R2048b_1, edi
	PIM_256B_VSADD_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_1
	PIM_256B_VHSADD_DWORD V_0_R2048b_0, V_0_R2048b_0
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_0, 0
	PIM_8B_BROADCAST_QWORD V_0_R64b_2, xmm0
	PIM_8B_VFSQAD_QWORD V_0_R64b_2, V_0_R64b_2, V_0_R64b_2
	PIM_8B_STORE_QWORD [rsi], V_0_R64b_2
	ret
	.size with_mine, . - with_mine

	.type with_hmc, @function
with_hmc:			# adds 1 at rdi
	HMC_INC8 [rdi]
	ret
	.size with_hmc, . - with_hmc

	.type with_aim, @function
with_aim:			# copies 32 bytes from rsi to rdi, through the device
	AiM PUT_GPR 3, [rsi], 1
	AiM GET_GPR [rdi], 3, 1
	ret
	.size with_aim, . - with_aim
