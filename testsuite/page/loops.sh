#!/bin/bash
# The hot loops are found, with each instruction's count, and each site is in only one.
# shellcheck source=testsuite/page/lib.sh
. "$(dirname "$0")/lib.sh"

nest='	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi]
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_0, 0
	mov edx, 7
1:	PIM_256B_LOAD_DWORD V_0_R2048b_1, [rdi+256]
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_1, 0
	test eax, eax
	jz 2f
	ud2
2:	dec edx
	jnz 1b'

# listed N: the Nth hottest loop, as MNEMONIC=COUNT for each line.
listed() {
    json report.json "[.loops[$1].lines[] | if .omitted then \"(\(.omitted))\" else
        \"\(.text | split(\" \")[0] | ltrimstr(\"PIM_256B_\"))=\(.executions // \"\")\" end] | join(\" \")"
}

loop probed 10 --profile <<<"$nest"
strip probed -o stripped
for arguments in './stripped' '--functional ./probed' './probed'; do
    # shellcheck disable=SC2086
    exits 0 pim-sim --annotate --json=report.json $arguments
    equal "$(listed 0)" 'LOAD_DWORD=70 EXTRACT_DWORD=70 test=70 jz=70 (1) dec=70 jnz=70'
    equal "$(listed 1)" 'LOAD_DWORD=10 EXTRACT_DWORD=10 mov=10 (7) dec=10 jnz=10'
done
holds report.json '.loops | all(([.lines[].time_ns] | add) / .time_ns | near(1))'
holds report.json '[.loops[].time_ns] | add | . <= report.time_ns and . > 0.98 * report.time_ns'
holds report.json '.loops[0].lines | .[3].text == "jz \(.[5].address | [recurse(. / 16 | floor; . > 0) % 16]
    | reverse | map("0123456789abcdef"[.:. + 1]) | add)"'
holds report.json '.loops[0].lines[2] | .file == "probed.s" and .source == ["test eax, eax"]'

# Without probes, the host's instructions are there but have no counts.
loop bare 10 <<<"$nest"
exits 0 pim-sim --annotate --json=report.json ./bare
equal "$(listed 0)" 'LOAD_DWORD=70 EXTRACT_DWORD=70 test= jz= ud2= dec= jnz='

# A long loop keeps its costliest lines.
loop long 10 <<'END'
	.rept 300
	PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_1, V_0_R2048b_1
	.endr
	PIM_256B_LOAD_DWORD V_0_R2048b_2, [rdi]
	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_2, 0
END
exits 0 pim-sim --annotate --json=report.json ./long
holds report.json '.loops[0].lines | (map(.omitted // 1) | add) == 304 and length < 200
    and any(.text // "" | contains("LOAD"))'

# Code in a library, and in no loop.
make_kernels
compile main <<<'#include "kernels.h"
int main(void) { static int data[64]; add(data, data, data); }'
pim-ld -shared kernels.o -o libkernels.so
pim-ld main.o "$PWD/libkernels.so" -o calls
exits 0 pim-sim --html=page.html ./calls
shows page.html 'Outside the loops of add'
shows page.html 'PIM_256B_STORE_DWORD [rdi]'
