#!/bin/bash
# An extension adds, replaces, folds and removes entries, and brings units of its own.
# shellcheck source=testsuite/extend/lib.sh
. "$(dirname "$0")/lib.sh"

extension my.isa 'remove VSUB VMUL' 'remove BROADCAST format=rg' \
    'VSUB   rrr   lanes=u32  unit=slow  { d = b - a + 100 }' \
    'VGIVEN rrrr  op=0xff  lanes=f32  unit=fp_mul  { d = lane_fma(a, b, c) }' \
    'VSUM   rr    folds=VFADD' \
    'format rw "{d}, {a}, {w}" bits=op,bytes,lane,d,a,w zero=15:14,71:48,159:80' \
    'VSCALE rw    lanes=f32  unit=fp_mul  { d = a * w }'
binary main VSUB --isa=rvu --isa=my.isa
pim-objdump -d -j .pim.text main.o | grep -E ':\s+(\w\w ){4}fe .*VSUB'
pim-ld main.o -o prog
exits 93 ./prog
exits 125 pim-sim ./prog
contains err 'has no latency.slow'
for cycles in 1 1001; do
    exits 93 pim-sim --set=latency.slow=$cycles --json=$cycles.json ./prog
done
equal "$(jq -s '.[1].time_ns - .[0].time_ns | round' 1.json 1001.json)" 1000

# (1 + 2^-12)^2 - 1 is 0x3a000400 if it is rounded once, and 0x3a000000 if twice.
# Twelve of the first make 0x3bc00600.
assemble main --isa=my.isa <<'END'
	.globl main
main:	PIM_16B_BROADCAST_DWORD V_0_R128b_0, 0x3f800800
	PIM_16B_BROADCAST_DWORD V_0_R128b_1, -1.0
	PIM_16B_VGIVEN_DWORD V_0_R128b_0, V_0_R128b_0, V_0_R128b_0, V_0_R128b_1
	PIM_16B_VSUM_DWORD V_0_R128b_0, V_0_R128b_0
	PIM_16B_VSCALE_DWORD V_0_R128b_0, V_0_R128b_0, 3
	PIM_16B_EXTRACT_DWORD eax, V_0_R128b_0, 0
	shr eax, 8
	ret
END
pim-ld main.o -o prog
exits 6 ./prog
PIM_SIM_SIMD=sse2 exits 6 ./prog

for gone in 'VMUL_DWORD V_0_R32b_0, V_0_R32b_0, V_0_R32b_0' 'VHMUL_DWORD V_0_R32b_0, V_0_R32b_0' \
    'BROADCAST_DWORD V_0_R32b_0, eax'; do
    assemble gone <<<"PIM_4B_$gone"
    rejects 'gone.s:1:' pim-as --isa=my.isa --syntax=intel gone.s
done
