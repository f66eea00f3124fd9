#!/bin/bash
# The script takes the spelling of registers from the table, and their width from the code.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

need_gdb
sed 's/^isa rvu /isa own /; s/V_{vault}_R{bits}b_{index}/q{index}_{vault}_{bits}/; s/PIM_/OWN_/g' \
    "$top_srcdir/isa-spec/rvu.isa" | grep -E '^(isa|mnemonic|field|type|operand|format r |VINDEX|format rr |VCVTIF)' >own.isa
assemble main --isa=own.isa --set=vpu.bytes=16 <<'EOF'
	.globl main
	.type main, @function
main:	OWN_32B_VINDEX_QWORD q1_2_256
	OWN_32B_VCVTIF_QWORD q3_2_256, q1_2_256
	OWN_16B_VCVTIF_QWORD q3_0_128, q7_0_128
	xor eax, eax
	ret
EOF
pim-ld main.o -o prog
under=(pim-sim --check --set=vpu.bytes=16 --report=/dev/null)
debug ./prog <<'EOF'
run
info pim registers
pim print q3_3_128 f64
pim disassemble
EOF
shows '^pim-sim --check: q7_0_128 holds no value' 'in main \(\) at .*main.s:5' \
    '^q1_2_256  u64  \{0, 1, 2, 3\}' '^q3_2_256  f64  \{0, 1, 2, 3\}' '= \{2, 3\}' \
    '^=> .*OWN_16B_VCVTIF_QWORD q3_0_128, q7_0_128'
