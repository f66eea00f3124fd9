#!/bin/bash
# Every entry has the bytes written here, and disassembles to text that gives them again.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# The command's code, with the low bit of the request's length above it; the response's
# length and the rest of the request's; b and a; e and d; then the address.
cat >table <<'EOF'
12 11 21 00 17 00 00 00 00 00|HMC_2ADD8 [rdi], rcx, rdx
22 01 98 00 10 00 10 00 00 00|HMC_P_2ADD8 [rax+16], r8, r9
52 21 63 10 17 00 00 00 00 00|HMC_2ADDS8R rax, rcx, [rdi], rbx, rsi
13 11 21 00 f6 0e 00 00 00 00|HMC_ADD16 [rsi+rdi*8], rcx, rdx
23 01 fe 00 17 00 f0 ff ff ff|HMC_P_ADD16 [rdi-16], r14, r15
53 21 ba dc 17 00 00 00 00 00|HMC_ADDS16R r12, r13, [rdi], r10, r11
d0 10 00 00 1f 00 00 00 00 00|HMC_INC8 [r15]
d4 00 00 00 17 0e 08 00 00 00|HMC_P_INC8 [rdi+rax*8+8]
40 21 63 20 17 00 00 00 00 00|HMC_XOR16 rax, rdx, [rdi], rbx, rsi
41 21 63 20 17 00 00 00 00 00|HMC_OR16 rax, rdx, [rdi], rbx, rsi
42 21 63 20 17 00 00 00 00 00|HMC_NOR16 rax, rdx, [rdi], rbx, rsi
43 21 63 20 17 00 00 00 00 00|HMC_AND16 rax, rdx, [rdi], rbx, rsi
44 21 63 20 17 00 00 00 00 00|HMC_NAND16 rax, rdx, [rdi], rbx, rsi
60 21 06 01 17 00 00 00 00 00|HMC_CASGT8 rcx, [rdi], rsi
61 21 06 01 17 00 00 00 00 00|HMC_CASLT8 rcx, [rdi], rsi
62 21 63 20 17 00 00 00 00 00|HMC_CASGT16 rax, rdx, [rdi], rbx, rsi
63 21 63 20 17 00 00 00 00 00|HMC_CASLT16 rax, rdx, [rdi], rbx, rsi
64 21 06 01 17 00 00 00 00 00|HMC_CASEQ8 rcx, [rdi], rsi, rax
65 21 63 20 17 00 00 00 00 00|HMC_CASZERO16 rax, rdx, [rdi], rbx, rsi
68 11 26 08 17 00 00 00 00 00|HMC_EQ16 r8, [rdi], rsi, rdx
69 11 06 08 17 00 00 00 00 00|HMC_EQ8 r8, [rdi], rsi
11 11 26 00 17 00 00 00 00 00|HMC_BWR [rdi], rsi, rdx
21 01 26 00 17 00 00 00 00 00|HMC_P_BWR [rdi], rsi, rdx
51 21 26 09 17 00 00 00 00 00|HMC_BWR8R r9, [rdi], rsi, rdx
6a 21 63 20 17 00 00 00 00 00|HMC_SWAP16 rax, rdx, [rdi], rbx, rsi
EOF
cut -d'|' -f1 table >expected
cut -d'|' -f2 table >intel.s

# Each record is a tag, those ten bytes, and an unused link.
check_bytes() {
    pim-as --isa=hmc --syntax="$1" "$2" -o code.o
    objcopy -O binary -j .pim.text code.o records
    od -An -v -tx1 -w18 records | cut -c14-42 | diff expected -
}

check_bytes intel intel.s
for syntax in att intel; do
    pim-objdump -d -M $syntax code.o | grep -o 'HMC_.*' >again.s
    check_bytes $syntax again.s
done

pim-isagen --emit=manual "$top_srcdir/isa-spec/hmc.isa" | sed -n 's/^### .\(HMC_[^ ]*\) .*/\1/p' >names
cut -d' ' -f1 intel.s | diff - names
equal "$(wc -l <names)" 25

echo 'HMC_INC8 [rdi], rax' >bad.s
rejects "bad.s:1:" pim-as --isa=hmc bad.s
