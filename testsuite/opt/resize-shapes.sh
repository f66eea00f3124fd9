#!/bin/bash
# Loops are recognised by what they do, however they count, walk and are laid out.
# shellcheck source=testsuite/opt/resize-lib.sh
. "$(dirname "$0")/resize-lib.sh"

# Pointers, a 32-bit count to zero, and the test at the top.
agrees "resized" <<'EOF'
    shr ecx, 8
1:  test ecx, ecx
    jz 2f
    PIM_256B_LOAD_DWORD V_0_R2048b_0, [rsi]
    PIM_256B_VFMUL_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_0
    PIM_256B_STORE_DWORD [rdi], V_0_R2048b_0
    add rsi, 256
    add rdi, 256
    dec ecx
    jmp 1b
2:  mov rax, rsi
    sub rax, rdx
    ret
EOF

# Downwards, with a register from before the loop whose lanes all differ.
agrees "resized" <<'EOF'
    PIM_256B_VINDEX_DWORD V_3_R2048b_7
    jmp 2f
1:  PIM_256B_LOAD_DWORD V_3_R2048b_0, [rsi+rcx]
    PIM_256B_VSUB_DWORD V_3_R2048b_0, V_3_R2048b_0, V_3_R2048b_7
    PIM_256B_STORE_DWORD [rdi+rcx], V_3_R2048b_0
2:  sub rcx, 256
    jge 1b
    mov rax, rcx
    ret
EOF

# Unrolled by a macro, with two stores, a mask and the lane number.
agrees "rolled up from 2 copies" <<'EOF'
.macro half offset
    PIM_128B_LOAD_DWORD V_0_R1024b_0, [rsi+rax*4+\offset*4]
    PIM_128B_LOAD_DWORD V_0_R1024b_1, [rdx+rax*4+\offset*4]
    lea r8d, [rax+\offset]
    PIM_128B_BROADCAST_DWORD V_0_R1024b_2, r8d
    PIM_128B_VINDEX_DWORD V_0_R1024b_3
    PIM_128B_VADD_DWORD V_0_R1024b_2, V_0_R1024b_2, V_0_R1024b_3
    PIM_128B_VFCMPLT_DWORD V_0_R1024b_1, V_0_R1024b_0, V_0_R1024b_1
    PIM_128B_STORE_DWORD [rdi+rax*4+\offset*4], V_0_R1024b_2, V_0_R1024b_1
.endm
    xor eax, eax
    shr rcx, 2
    jz 2f
1:  half 0
    half 32
    add rax, 64
    cmp rcx, rax
    jne 1b
2:  ret
EOF

# A count operand for the last, short vector; two ways in; lanes of two widths.
agrees "resized" <<'EOF'
    shr rcx, 3
    sub rcx, 5
    jle 2f
    test dil, 4
    jz 1f
    dec rcx
1:  PIM_128B_LOAD_DWORD V_0_R1024b_0, [rsi], rcx
    PIM_256B_VFEXT_QWORD V_1_R2048b_0, V_0_R1024b_0, rcx
    PIM_256B_STORE_QWORD [rdi], V_1_R2048b_0, rcx
    add rsi, 128
    add rdi, 256
    sub rcx, 32
    jg 1b
2:  mov rax, rcx
    ret
EOF

# Strided and gathered loads.
agrees "2 strided or indexed accesses" <<'EOF'
    mov r8d, 8
    PIM_128B_BROADCAST_DWORD V_0_R1024b_7, 63
    xor eax, eax
    shr rcx, 1
    jz 2f
1:  PIM_128B_LOADS_DWORD V_0_R1024b_0, [rsi+rax*2], r8
    PIM_128B_VAND_DWORD V_0_R1024b_0, V_0_R1024b_0, V_0_R1024b_7
    PIM_128B_GATHER_DWORD V_0_R1024b_0, [rdx], V_0_R1024b_0, 4
    PIM_128B_STORE_DWORD [rdi+rax], V_0_R1024b_0
    sub rax, -128
    cmp rax, rcx
    jl 1b
2:  ret
EOF

# A broadcast before the loop is made again, unless something has changed a part of it.
scale() {
    cat <<EOF
    PIM_512B_BROADCAST_DWORD V_0_R4096b_1, ecx
    $1
    and rcx, -512
    jz 2f
1:  PIM_512B_LOAD_DWORD V_0_R4096b_0, [rsi+rcx-512]
    PIM_512B_VMUL_DWORD V_0_R4096b_0, V_0_R4096b_0, V_0_R4096b_1
    PIM_512B_STORE_DWORD [rdi+rcx-512], V_0_R4096b_0
    sub rcx, 512
    jnz 1b
2:  mov rax, rcx
    ret
EOF
}
scale "" | agrees "resized"
contains resized.s PIM_8192B_BROADCAST
scale "PIM_256B_VINDEX_DWORD V_1_R2048b_1" | agrees "resized"
