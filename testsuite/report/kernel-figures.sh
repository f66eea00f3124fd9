#!/bin/bash
# A kernel's counts, times and energy are those that its code and the machine imply.
# shellcheck source=testsuite/report/launched.sh
. "$(dirname "$0")/launched.sh"

host main <<'EOF'
int main(int argc, char **argv)
{
    char *memory = pim_alloc_local(1 << 20, argc > 1 ? atoi(argv[1]) : 8, NULL);
    finish(start(&scale, 8, 2, (long)memory, 100));
    finish(start(&bump, 9, 1, (long)memory, 50));
    finish(start(&spin, 0, 4, 1000, 0));
    return 0;
}
EOF
kernel() {
    holds report.json ".launched.kernels[] | select(.name == \"$1\") | $2"
}

exits 0 pim-sim --json=report.json --set=dram.trefi_ps=0 ./main
matches err '^  launches +3 +6 of 32 lanes had work$'
matches err '^  spin +25\.[0-9]+ us +1 +1024000 +99% +0%$'
kernel scale '.bundles == 2 * 307 and .flops == 6400 and .operations == 2 * (4 + 100 * 97)'
kernel scale '.requests == 400 and .loads == 200 and .local_bytes == 102400 and .remote_bytes == 0'
kernel scale '.mean_load_latency_ns >= 62.4 and .lane_ns.interlock >= 200 * (62.4 - 25.6)'
kernel bump '.flops == 1600 and .loads == 0 and .local_bytes == 12800 and .lane_ns.interlock == 0'
kernel spin '(.lane_ns.run | near(4 * 32001 * 0.8)) and .share_of_peak > 0.98 and .share_of_peak < 1'
holds report.json '.pim == {instructions: report.launched.bundles, bytes_read: 64000,
    bytes_written: 64000, remote_bytes: 0}'
holds report.json '[.vaults[].bytes] | .[8:16] | add == 128000'
holds report.json '[.launched.lanes[] | [.lane, .quadrant, .launches]] ==
    [[0, 0, 1], [1, 0, 1], [2, 0, 1], [3, 0, 1], [8, 1, 1], [9, 1, 2]]'
# The host pays for each launch, and for the way to the lanes and back.
holds report.json '.time_ns | near(report.launched.time_ns + 3 * (1000 + 2 * 17.1))'
holds report.json '[.functions[].time_ns] | add | near(report.time_ns)'
holds report.json '[.functions[].name] == ["spin", "scale", "bump"] and .functions[0].limited_by == "issue"'
holds report.json '.energy.lanes_nj | near(report.launched |
    (.bundles * 20 + .operations * 6 + .flops * 4 + (.lane_ns | add) * 15) / 1000)'

exits 0 pim-sim --json=again.json --set=dram.trefi_ps=0 ./main
cmp report.json again.json
exits 0 pim-sim --json=functional.json --functional ./main
counts='[.pim, (.launched | .bundles, .operations, .flops, .requests, .local_bytes)]'
equal "$(json functional.json "$counts")" "$(json report.json "$counts")"
holds functional.json '[.launched | paths[-1] | strings | select(test("_ns$|peak"))] == []'

exits 0 pim-sim --json=report.json --set=dram.trefi_ps=0 ./main 31
kernel scale '.local_bytes == 0 and .remote_bytes == 102400 and .mean_load_latency_ns >= 82.4'
holds report.json '[.vaults[].bytes] | .[24:] | add == 128000'

# A VPU finds local memory in the same vaults.
assemble vpus <<'EOF'
	.globl sweep
sweep:	PIM_8192B_LOAD_DWORD V_0_R65536b_0, [rdi]
	ret
EOF
compile caller -I"$top_srcdir/include" <<'EOF'
#include <pim/launch.h>
void sweep(void *memory);
int main(void)
{
    sweep(pim_alloc_local(8192, 16, NULL));
    return 0;
}
EOF
pim-ld caller.o vpus.o -o vpus
exits 0 pim-sim --json=report.json ./vpus
holds report.json '.vaults[16:24] | all(.bytes == 1024 and .bus_bytes == 1024)'
holds report.json 'has("launched") | not'
