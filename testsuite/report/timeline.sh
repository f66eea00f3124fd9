#!/bin/bash
# --timeline is well formed, agrees with the report, and stays small.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

# The bytes under the counter called NAME.
area() {
    jq --arg name "$1" '[.traceEvents[] | select(.ph == "C" and .name == $name)] | . as $steps |
        [range(1; length) | ($steps[.].ts - $steps[. - 1].ts) * 1000 * $steps[. - 1].args["GB/s"]] |
        add' timeline.json
}

vector_sum sum 100
exits 0 pim-sim --json=report.json --timeline=timeline.json ./sum
jq '[.traceEvents[] | select(.ph == "X")]' timeline.json >slices
holds slices 'map(select(.name == "PIM_8192B_VADD_DWORD V_0_R65536b_2, V_0_R65536b_0, V_0_R65536b_1"))
    | length == 100 and all(.args.function == "kernel" and .args.line > 0)'
holds slices 'any(.name == "kernel")'
holds slices "map(.ts + .dur) | max * 1000 / $(json report.json .time_ns) | . > 0.98 and . <= 1.001"
# Perfetto drops a slice that overlaps another on its track.
holds slices 'group_by(.tid) | all(sort_by(.ts) | [.[:-1], .[1:]] | transpose |
    all(.[1].ts > .[0].ts + .[0].dur - 1e-6))'
holds timeline.json 'any(.traceEvents[]; .ph == "M" and .args.name == "VPUs 0-31")'
holds report.json "$(area read) / .pim.bytes_read | . > 0.99 and . < 1.01"
holds report.json "$(area written) / .pim.bytes_written | . > 0.99 and . < 1.01"

loop long 200000 <<<'PIM_256B_LOAD_DWORD V_7_R2048b_0, [rdi+7*256]'
exits 0 pim-sim --json=report.json --timeline=timeline.json ./long
[ "$(wc -c <timeline.json)" -lt 4000000 ] || fail "$(wc -c <timeline.json) bytes"
contains timeline.json '"180000 more instructions"'
holds report.json "$(area 'vault   7') / .pim.bytes_read | . > 0.99 and . < 1.01"

echo '0x100 READ 0' >trace
exits 0 pim-sim --replay=trace --request-size=256 --timeline=timeline.json
holds timeline.json "$(area 'vault   1') | near(256)"
