#!/bin/bash
# The report's keys, and counts that were worked out by hand.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

assemble main <<'EOF'
	.globl main
	.type main, @function
	.type other, @function
main:	PIM_1024B_LOAD_DWORD V_4_R8192b_0, [data+1024]		# vaults 4 to 7, all local
	PIM_256B_STORE_DWORD [data+1024+192], V_4_R2048b_0	# 64 bytes local, 192 in vault 5
	PIM_512B_VMOV_DWORD V_0_R4096b_1, V_4_R4096b_0		# 512 remote
	mov eax, 3
	PIM_256B_LOAD_QWORD V_1_R2048b_0, [data], rax		# 24 remote
	call other
	xor eax, eax
	ret
	.size main, . - main
other:	PIM_FENCE
	ret
	.size other, . - other
	.bss
	.balign 8192
data:	.zero 8192
EOF
pim-ld main.o -o prog

equal "$(counts '{format, machine, exit_status, pim, host, functions}' --functional ./prog)" "$(jq -c . <<'EOF'
{"format": 1, "machine": "hmc2", "exit_status": 0,
 "pim": {"instructions": 5, "bytes_read": 1048, "bytes_written": 256, "remote_bytes": 728},
 "host": {"modelled": false, "instructions": 0},
 "functions": [{"name": "main", "pim_instructions": 4}, {"name": "other", "pim_instructions": 1}]}
EOF
)"
equal "$(jq -c '[.vaults[:9][].bytes]' report.json)" "[24,0,0,0,320,448,256,256,0]"
equal "$(jq -c '[.vaults[:9][].operations]' report.json)" "[1,2,0,0,2,1,1,1,0]"
equal "$(json report.json '.vaults | length')" 32
grep -Eq '^  PIM instructions +5$' err || fail "no count in: $(cat err)"
equal "$(cat out)" ""

equal "$(counts '[.vaults[].bytes]' --set=vaults=8 --set=block_bytes=1024 ./prog)" \
    "[24,1280,0,0,0,0,0,0]"
