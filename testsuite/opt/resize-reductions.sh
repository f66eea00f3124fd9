#!/bin/bash
# A PIM register that accumulates ends with the same value in every lane.
# shellcheck source=testsuite/opt/resize-lib.sh
. "$(dirname "$0")/resize-lib.sh"

# accumulate OPERATION [CONVERSION]
accumulate() {
    cat <<EOF
    xor eax, eax
    test rcx, rcx
    jz 2f
    PIM_256B_LOAD_DWORD V_0_R2048b_2, [rdx]
    PIM_256B_${2:-VMOV}_DWORD V_0_R2048b_2, V_0_R2048b_2
1:  PIM_256B_LOAD_DWORD V_0_R2048b_0, [rsi+rax]
    PIM_256B_${2:-VMOV}_DWORD V_0_R2048b_0, V_0_R2048b_0
    PIM_256B_$1_DWORD V_0_R2048b_2, V_0_R2048b_2, V_0_R2048b_0
    add rax, 256
    cmp rax, rcx
    jne 1b
    PIM_256B_STORE_DWORD [rdi], V_0_R2048b_2
2:  ret
EOF
}

for operation in VADD VSUB VMUL VXOR VMIN VUMAX; do
    accumulate $operation | agrees "with a reduction"
done
accumulate VFADD | agrees "--reassociate allows that"
# Without NaNs, a maximum is the same in any order.
accumulate VFMAX VCVTIF | agrees "with a reassociated reduction" --reassociate
