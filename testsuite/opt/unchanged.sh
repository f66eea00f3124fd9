#!/bin/bash
# What pim-opt does not change comes out byte for byte.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

printf '\xef\xbb\xbf# caf\xc3\xa9\r\nf:\tmovl 1,%%eax /* x */ ;ret\r\n\r\n  nop' >plain.s
pim-opt plain.s -o out.s
cmp plain.s out.s
pim-opt <plain.s >out.s
cmp plain.s <(pim-opt - -o - <out.s)
: >empty.s
cmp empty.s <(pim-opt empty.s)

# Only the registers change: not the expression, the comments, the case or the line ends.
lines() {
    printf '\xef\xbb\xbf.equ n, 4\r\nf: pim_64b_load_dword  n*(2+2)(%%rdi,%%rax) , %s # VR7\r\n' "$1"
    printf '\tPIM_64B_STORE_DWORD %s /* a, b */, (%%rsi); ret\n  nop' "$2"
}
lines %vr7 %VR7 >in.s
cmp <(lines %V_0_R512b_0 %V_0_R512b_0) <(pim-opt in.s)

# An inferred syntax is written down, once.
echo 'PIM_64B_VINDEX_DWORD VR0' | pim-opt >once.s
equal "$(cat once.s)" $'.intel_syntax noprefix\nPIM_64B_VINDEX_DWORD V_0_R512b_0'
cmp once.s <(pim-opt once.s)
cmp once.s <(pim-opt --syntax=intel once.s)
