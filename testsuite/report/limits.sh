#!/bin/bash
# For each thing that can limit a run, a program in which it plainly does.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

# limited_by PROGRAM KEY WORDS
limited_by() {
    exits 0 pim-sim --json=report.json "./$1"
    holds report.json ".limited_by == \"$2\" and .functions[0].limited_by == \"$2\""
    holds report.json '[.causes_ns[]] | add | near(report.time_ns)'
    contains err "limited by $3"
}

loop stream 200 <<'END'
	.irp i, 0, 1, 2, 3, 4, 5, 6, 7
	PIM_8192B_LOAD_DWORD V_0_R65536b_\i, [rdi+8192*\i]
	.endr
	add rdi, 65536
END
limited_by stream vault_bandwidth 'vault bandwidth'
holds report.json '.bandwidth_gb_per_s > 280 and .bandwidth_gb_per_s <= .peak_gb_per_s'

loop one-bank 50 <<'END'
	.irp i, 0, 1, 2, 3, 4, 5, 6, 7
	PIM_256B_LOAD_DWORD V_0_R2048b_\i, [rdi+131072*\i]
	.endr
	add rdi, 8*131072
END
limited_by one-bank bank_conflicts 'bank conflicts'

loop one-at-a-time 500 <<'END'
	PIM_32B_LOAD_DWORD V_0_R256b_0, [rdi]
	PIM_32B_EXTRACT_DWORD eax, V_0_R256b_0, 0
	lea rdi, [rdi+rax+8192]
END
limited_by one-at-a-time latency latency

loop narrow 500 <<'END'
	.irp v, 0, 1, 2, 3, 4, 5, 6, 7
	PIM_32B_VADD_DWORD V_\v\()_R256b_0, V_\v\()_R256b_1, V_\v\()_R256b_2
	.endr
END
limited_by narrow issue issue

loop dirty 200 --profile <<'END'
	.set at, 0
	.rept 128
	mov [rdi+at], ecx
	.set at, at + 64
	.endr
	PIM_8192B_LOAD_DWORD V_0_R65536b_0, [rdi]
	PIM_FENCE
END
limited_by dirty coherence coherence

loop chain 500 --profile <<'END'
	.rept 50
	imul rax, rax
	.endr
	PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_1, V_0_R2048b_2
END
limited_by chain host 'the host'
