#!/bin/bash
# Each kind of instruction takes the time that hmc2's parameters add up to.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/../sim/lib.sh"

# Each case is a function of one program. It gets the address of vault 0's first bank.
cat >cases.s <<'EOF'
	.globl main
main:	mov rax, [rsi+8]
	movzx eax, byte ptr [rax]
	lea rdx, [rip+table]
	lea rdi, [rip+memory]
	call [rdx+8*rax-8*'A']
	xor eax, eax
	ret
	.bss
	.balign 8192
memory:	.zero 1 << 23
	.data
table:
EOF
names=() filters=() wanted=()
letters=({A..Z})

# check NAME FILTER WANTED CODE
check() {
    names+=("$1") filters+=("$2") wanted+=("$3")
    echo ".quad $1; .text; $1: $4; ret; .data" >>cases.s
}

# takes NAME PICOSECONDS CODE: beyond the trip to the cube and back, which is 34.2 ns.
takes() {
    check "$1" '.time_ns * 1000 - 34200 | round' "$2" "$3"
}

r=V_0_R2048b far=V_1_R2048b wide=V_0_R65536b
load="PIM_256B_LOAD_DWORD ${r}_0, [rdi]"
chain() {
    echo "PIM_256B_$1_DWORD ${r}_0, ${r}_0, ${r}_0; PIM_256B_$1_DWORD ${r}_0, ${r}_0, ${r}_0"
}

takes adds 2000 "$(chain VADD)"
takes products 6000 "$(chain VMUL)"
takes float_adds 10000 "$(chain VFADD)"
takes float_quotients 40000 "$(chain VFDIV)"
takes pipelined 21000 "PIM_256B_VFDIV_DWORD ${r}_0, ${r}_2, ${r}_2; PIM_256B_VFDIV_DWORD ${r}_1, ${r}_2, ${r}_2"
takes one_load 53600 "$load"
takes wide_load 53600 "PIM_8192B_LOAD_DWORD ${wide}_0, [rdi]"
takes two_loads $((53600 + 25600)) "$load; PIM_256B_LOAD_DWORD ${r}_1, [rdi+8192]"
takes remote_load $((53600 + 2 * 5000)) "PIM_256B_LOAD_DWORD ${far}_0, [rdi]"
takes move $((8000 + 5000 + 1000)) "PIM_256B_VMOV_DWORD ${far}_0, ${r}_0"
takes broadcast $((31200 + 5000)) "PIM_8192B_BROADCAST_DWORD ${wide}_0, [rdi]"
# The load finds the bank busy with the store: 81.6 ns.
takes store_then_load $((81600 + 53600)) "PIM_256B_STORE_DWORD [rdi], ${r}_1; $load"
takes spill_then_fill $((81600 + 53600)) "PIM_256B_SPILL_DWORD 0, ${r}_1; PIM_256B_FILL_DWORD ${r}_0, 0"
# A cycle to start, five steps between VPUs, and six within the last.
takes fold $((1000 + 5 * (8000 + 5000 + 5000) + 6 * 5000)) "PIM_8192B_VHFADD_DWORD ${wide}_0, ${wide}_1"
# After an answer or a fence, even another VPU starts only a whole trip later.
other="PIM_256B_VNOT_DWORD ${far}_0, ${far}_0"
takes overlapped 53600 "$load; $other"
takes extract $((53600 + 1000 + 34200 + 1000)) "$load; PIM_256B_EXTRACT_DWORD eax, ${r}_0, 0; $other"
takes fence $((53600 + 34200 + 1000)) "$load; PIM_FENCE; $other"
takes sudden_exit 53600 "PIM_256B_STORE_DWORD [rdi], ${r}_0; mov eax, 231; xor edi, edi; syscall"
# All 64 lanes lie in one bank, whose cycle is 40.8 ns.
takes one_bank $((31200 + 63 * 40800)) "mov esi, 131072; PIM_256B_LOADS_DWORD ${r}_0, [rdi], rsi"

bus='[.vaults[:4][].bus_bytes]'
check counted "$bus + [.vaults[:4][].operations]" '[256,32,0,0,1,1,0,0]' \
    "mov ecx, 65; PIM_8192B_LOAD_DWORD ${wide}_0, [rdi], rcx"
check no_lanes '[.vaults[] | .bus_bytes + .operations] | add' 0 \
    "xor ecx, ecx; PIM_8192B_LOAD_DWORD ${wide}_0, [rdi], rcx"
check unaligned "$bus" '[256,32,0,0]' "PIM_256B_LOAD_DWORD ${r}_0, [rdi+16]"
check near_lanes "$bus" '[256,256,0,0]' "mov esi, 8; PIM_256B_LOADS_DWORD ${r}_0, [rdi], rsi"
check far_lanes "$bus" '[64,64,64,64]' "mov esi, 256; PIM_256B_LOADS_DWORD ${r}_0, [rdi], rsi"

assemble program <cases.s
pim-ld program.o -o program
for i in "${!names[@]}"; do
    equal "${names[i]} $(counts "${filters[i]}" ./program "${letters[i]}")" "${names[i]} ${wanted[i]}"
done
