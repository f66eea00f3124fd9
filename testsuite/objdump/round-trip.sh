#!/bin/bash
# What is printed assembles to the same bits, in either syntax.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

cat >data.s <<'END'
.data
.quad 0
own: .zero 16
"odd name": .zero 16
.text
END
cat data.s - >first.s <<'END'
.intel_syntax noprefix
PIM_256B_LOAD_DWORD V_0_R2048b_0, [rax+b+16384]
PIM_256B_LOAD_QWORD V_31_R2048b_7, [r13+r12*8-2147483648], V_0_R2048b_1, rdx
PIM_4096B_STORE_DWORD [rcx*2+own-4], V_16_R32768b_3
PIM_8B_LOAD_DWORD V_0_R64b_0, ["odd name"+4]
PIM_8B_LOAD_DWORD V_0_R64b_0, fs:[counter@tpoff+8]
PIM_8B_LOAD_DWORD V_0_R64b_0, [0]
PIM_8B_BROADCAST_QWORD V_0_R64b_0, -9223372036854775808
PIM_8B_BROADCAST_DWORD V_0_R64b_0, 1.5
PIM_8B_EXTRACT_DWORD xmm3, V_0_R64b_0, 1
PIM_FENCE
END
pim-as first.s -o first.o
bits() {
    objdump -sr -j .pim.text "$1" | tail -n +3
}
for syntax in intel att; do
    pim_lines -M $syntax first.o | cat data.s - >again.s
    pim-as --syntax=$syntax again.s -o again.o
    equal "$(bits again.o)" "$(bits first.o)"
done
contains again.s '16384(%rax), %V_0_R2048b_0'

# A symbol must not come back as a register, a size or an operator.
for name in rbx SI k1 fs byte mod V_0_R32b_0 VR1; do
    echo "PIM_4B_LOAD_DWORD \"$name\"+4(%rax), %V_0_R32b_0"
done | pim-as - -o first.o
pim_lines first.o >again.s
contains again.s '[rax+0x0@got+4]  # rbx'
pim-as again.s -o again.o
equal "$(pim-objdump -s -j .pim.text - <again.o)" "$(pim-objdump -s -j .pim.text - <first.o)"
