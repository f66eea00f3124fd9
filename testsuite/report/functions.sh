#!/bin/bash
# Times add up over functions and over sites, and a region has only its own.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

assemble main --profile <<'END'
	.macro reader name, times
	.type \name, @function
\name:	mov ecx, \times
1:	PIM_8192B_LOAD_DWORD V_0_R65536b_0, [rdi]
	add rdi, 8192
	dec ecx
	jnz 1b
	PIM_FENCE
	ret
	.size \name, . - \name
	.endm
	reader little, 200
	reader big, 600
	.globl main
	.type main, @function
main:	lea rdi, [rip+data]
	call little
	call big
	call little
	xor eax, eax
	ret
	.size main, . - main
	.bss
	.balign 8192
data:	.zero 1000 * 8192
END
pim-ld main.o -o prog

equal "$(counts '[.functions[] | .name, .pim_instructions, .host_instructions]' ./prog)" \
    '["big",601,1802,"little",402,1204,"main",0,6]'
holds report.json '[.functions[].time_ns] | add | near(report.time_ns)'
holds report.json '[.sites[][].time_ns] | add | near(report.time_ns)'
holds report.json '.functions[0].time_ns / .functions[1].time_ns | . > 1.4 and . < 1.6'
mv report.json whole.json

equal "$(counts '[.region.calls, .functions[].name]' --region=little ./prog)" '[2,"little"]'
contains err 'within 2 calls of little'
holds report.json ".time_ns / $(json whole.json '.functions[1].time_ns') | . > 0.97 and . < 1.03"
holds report.json ".energy_nj / $(json whole.json .energy_nj) | . > 0.38 and . < 0.42"
holds report.json '[.vaults[].bytes] | add | . >= 400 * 8192 and . < 401 * 8192'

# A region's timeline starts just before it.
exits 0 pim-sim --region=big --timeline=timeline.json ./prog
holds timeline.json '[.traceEvents[] | select(.ph == "X")] |
    (map(.ts) | min <= 1) and all(.args.function // .name | . == "big")'
