#!/bin/bash
# A loop that cannot be resized is left byte for byte, and the remark says why.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# refused REASON STEP LINES OPTION...: LINES stand between a load and a store.
refused() {
    cat >loop.s <<EOF
.intel_syntax noprefix
f:  xor eax, eax
1:  PIM_256B_LOAD_DWORD V_0_R2048b_0, [rsi+rax]
    $3
    PIM_256B_STORE_DWORD [rdi+rax], V_0_R2048b_0
    add rax, $2
    cmp rax, rcx
    jb 1b
    ret
EOF
    exits 0 pim-opt --remarks "${@:4}" loop.s
    cmp out loop.s
    contains err "loop.s:3: remark: loop"
    contains err "left alone: $1"
}

refused "its iterations do not continue each other" 4096 ""
refused "VHADD is not lane-wise" 256 "PIM_256B_VHADD_DWORD V_0_R2048b_0, V_0_R2048b_0"
refused "EXTRACT is not lane-wise" 256 "PIM_256B_EXTRACT_DWORD r8d, V_0_R2048b_0, 1"
refused "FENCE is not lane-wise" 256 "PIM_FENCE"
refused "it calls g" 256 "call g"
refused "a jump in its function counts bytes" 256 "jmp .+2"
refused "it moves the stack pointer" 256 "sub rsp, 8"
refused "when it exits depends on its data" 256 "mov rcx, [rdx+rax]"
refused "what one iteration stores is used 1 later" 256 "PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi+rax-256]"
refused "its PIM instructions differ" 256 "PIM_64B_VINDEX_DWORD V_1_R512b_0"
refused "a PIM register carries a value" 256 "PIM_256B_VADD_DWORD V_0_R2048b_1, V_0_R2048b_1, V_0_R2048b_0
    PIM_256B_VMOV_DWORD V_0_R2048b_0, V_0_R2048b_1"

# Only its expression says what a mask does to an operation.
sed -E 's/^format rr .*/&\nformat masked "{d}, {a}, {k}, {n}" bits=op,bytes,lane,d,a,k,n zero=159:68/
        s/^(VNOT +)rr (.*)~a/\1masked \2k ? ~a : a/' "$top_srcdir/isa-spec/rvu.isa" >masked.isa
refused "VNOT is not lane-wise" 256 "PIM_256B_VNOT_DWORD V_0_R2048b_0, V_0_R2048b_0, V_0_R2048b_1" --isa=masked.isa
