#!/bin/bash
# A 256-byte sum of run-time length gives the same results at any size, for every
# length and overlap, and needs fewer instructions in proportion.
# shellcheck source=testsuite/opt/resize-lib.sh
. "$(dirname "$0")/resize-lib.sh"

cat >sum <<'EOF'
    xor eax, eax
    test rcx, rcx
    jz 2f
1:  PIM_256B_LOAD_DWORD V_0_R2048b_0, [rsi+rax]
    PIM_256B_LOAD_DWORD V_0_R2048b_1, [rdx+rax]
    PIM_256B_VADD_DWORD V_0_R2048b_1, V_0_R2048b_0, V_0_R2048b_1
    PIM_256B_STORE_DWORD [rdi+rax], V_0_R2048b_1
    add rax, 256
    cmp rax, rcx
    jb 1b
2:  ret
EOF

instructions() {
    pim-sim --functional --json=report.json ./twins "$1" 2>/dev/null
    json report.json .pim.instructions
}

# 4096 iterations of 4 instructions; the original loop keeps the last one.
plain=(--unroll=1 --pipeline=off --peel=off)
agrees "resized to 4096 bytes" --vector-size=4096 "${plain[@]}" <sum
equal "$(instructions original)" 16384
equal "$(instructions rewritten)" $((16384 / 16 + 4))

agrees "resized to 8192 bytes" "${plain[@]}" <sum
equal "$(instructions rewritten)" $((16384 / 32 + 4))

agrees "resized to 4096 bytes" --vector-size=4096 <sum
agrees "resized to 8192 bytes" <sum

# The paper's rule runs only whole vectors, of the largest size that fits.
agrees "resized to 512 to 4096 bytes" --vector-size=primo --vpu=primo <sum
equal "$(instructions rewritten)" $((255 * 4 + 16 * 4))

agrees "resized to 64 bytes" --vector-size=64 <sum
agrees "resized to 1024 bytes" --set=vaults=4 <sum
agrees "it is that wide already" --vector-size=256 <sum
cmp resized.s rewritten.s
