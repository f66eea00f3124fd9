#!/bin/bash
# --memory-trace has every request, in order of time, in the form that was asked for.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

loop pair 1 <<'END'
	PIM_256B_LOAD_DWORD V_1_R2048b_0, [rdi+256]
	PIM_256B_STORE_DWORD [rdi+8192+256], V_1_R2048b_0
END

# lines OPTION...: the trace on one line, with only the low digits of its addresses.
lines() {
    exits 0 pim-sim --memory-trace=- "$@"
    sed -E 's/0x[0-9a-f]+([0-9a-f]{4})/0x\1/' out | paste -sd,
}
lines ./pair >got
matches got '^0x0100 READ 0,0x2100 WRITE (6[7-9]|7[0-9])$'
lacks err warning
equal "$(lines --memory-trace-format=ramulator ./pair)" '0x0100 R,0x2100 W'
equal "$(lines --memory-trace-format=ramulator2 --request-size=128 ./pair)" \
    'LD 0x0100,LD 0x0180,ST 0x2100,ST 0x2180'

loop small 1 <<<'PIM_32B_LOAD_DWORD V_0_R256b_0, [rdi+64]'
equal "$(lines ./small)" '0x0000 READ 0'
contains err 'warning: the memory trace stands for 256 bytes, but 32 were moved'

# More than the channel's ring and the sorting hold. The vaults alone take about as long.
vector_sum sum 2000
time_ns=$(counts .time_ns --memory-trace=requests ./sum)
sort -c -s -n -k3 requests
equal "$(cut -d' ' -f1 requests | sort -u | wc -l)" 192000
equal "$(counts '.replay | [.reads, .writes]' --replay=requests --request-size=256)" '[128000,64000]'
holds report.json ".time_ns / $time_ns | . > 0.97 and . < 1.03"
