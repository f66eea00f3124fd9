#!/bin/bash
# --check finds each read of a register that holds nothing, and no other.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

cat >cases.s <<'EOF'
	.globl main
	.type main, @function
	.type leaf, @function
main:	push rbx
	PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_1, V_0_R2048b_2 #! never_written V_0_R2048b_1 V_0_R2048b_2
	PIM_256B_VMUL_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_0
	PIM_256B_VMUL_DWORD V_0_R2048b_0, V_1_R2048b_0, V_1_R2048b_0 #! never_written V_1_R2048b_0
	PIM_256B_VXOR_DWORD V_0_R2048b_3, V_0_R2048b_3, V_0_R2048b_3
	PIM_256B_VXOR_DWORD V_0_R2048b_3, V_0_R2048b_3, V_0_R2048b_4 #! never_written V_0_R2048b_4
	PIM_256B_VFMADD_DWORD V_0_R2048b_5, V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_5 #! never_written V_0_R2048b_5
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rip+data], V_0_R2048b_6 #! never_written V_0_R2048b_6

	# A narrow write fills its VPU's register. A wide read needs each VPU that its count reaches.
	PIM_4B_BROADCAST_DWORD V_4_R32b_0, 1
	PIM_256B_STORE_DWORD [rip+data], V_4_R2048b_0
	PIM_512B_STORE_DWORD [rip+data], V_4_R4096b_0 #! partly_written V_4_R4096b_0
	mov ecx, 64
	PIM_512B_STORE_DWORD [rip+data], V_4_R4096b_0, rcx
	inc ecx
	PIM_512B_STORE_DWORD [rip+data], V_4_R4096b_0, rcx #! partly_written V_4_R4096b_0
	xor ecx, ecx
	PIM_512B_VMOV_DWORD V_6_R4096b_0, V_8_R4096b_0, rcx
	PIM_256B_STORE_DWORD [rip+data], V_7_R2048b_0
	PIM_512B_VSEXT_QWORD V_10_R4096b_0, V_4_R2048b_0

	PIM_256B_SPILL_DWORD 256, V_0_R2048b_0
	PIM_256B_FILL_DWORD V_0_R2048b_0, 256
	PIM_256B_FILL_DWORD V_0_R2048b_0, 512 #! never_written the spill area
	PIM_512B_SPILL_DWORD 1024, V_4_R4096b_0
	PIM_512B_FILL_DWORD V_12_R4096b_0, 1024
	PIM_256B_STORE_DWORD [rip+data], V_12_R2048b_0
	PIM_256B_STORE_DWORD [rip+data], V_13_R2048b_0 #! never_written V_13_R2048b_0

	# Branches, a call that is skipped, an indirect jump and the stack's use kill nothing.
	mov ebx, 3
1:	PIM_256B_VMOV_DWORD V_0_R2048b_1, V_0_R2048b_0
	PIM_256B_VMOV_DWORD V_0_R2048b_1, V_9_R2048b_7 #! never_written V_9_R2048b_7
	push rbx
	cmp ebx, 9
	jne 2f
	call idle
2:	PIM_256B_VMOV_DWORD V_0_R2048b_1, V_0_R2048b_0
	pop rbx
	lea rax, [rip+3f]
	jmp rax
3:	dec ebx
	jnz 1b
	PIM_FENCE

	call idle
	PIM_256B_VMOV_DWORD V_0_R2048b_1, V_0_R2048b_0 #! dead V_0_R2048b_0
	PIM_256B_FILL_DWORD V_0_R2048b_0, 256 #! dead the spill area
	call leaf
	PIM_256B_VMOV_DWORD V_0_R2048b_1, V_0_R2048b_2 #! dead V_0_R2048b_2
	.rept 2
	PIM_256B_VMOV_DWORD V_0_R2048b_1, V_2_R2048b_2 #! never_written V_2_R2048b_2
	.endr
	pop rbx
	xor eax, eax
idle:	ret
	.size main, . - main
leaf:	PIM_256B_VMOV_DWORD V_0_R2048b_2, V_0_R2048b_0 #! dead V_0_R2048b_0
	ret
	.size leaf, . - leaf
	.lcomm data, 512
EOF
for options in "--profile -pie" "-g -static"; do
    pim-as -g "${options% *}" cases.s -o cases.o
    pim-ld "${options#* }" cases.o -o prog
    exits 1 pim-sim --check --json=report.json ./prog
    as_marked cases.s
done
contains err "cases.s:5: warning: V_0_R2048b_1 and V_0_R2048b_2 are read, but were never written"
contains err "    in main: PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_1, V_0_R2048b_2"
contains err "cases.s:62: note: V_0_R2048b_2 was last written here, in leaf"
equal "$(jq -c '[.exit_status, .findings[0].file, .findings[0].function]' report.json)" \
    '[0,"cases.s","main"]'

# Without the option nothing is said, and the figures are the same.
jq 'del(.findings)' report.json >checked.json
exits 0 pim-sim --json=report.json ./prog
lacks err warning
diff checked.json <(jq . report.json)

strip prog
exits 1 pim-sim --check --functional ./prog
contains err "prog: warning: V_0_R2048b_2 is read, but was never written since a call or a return"
exits 125 pim-sim --check --replay=- --request-size=64
contains err "--check needs a program"
