#!/bin/bash
# Traces, the timeline, hot loops and the page all show a kernel.
# shellcheck source=testsuite/report/launched.sh
. "$(dirname "$0")/launched.sh"

host main <<'EOF'
int main(void)
{
    finish(start(&scale, 8, 2, (long)pim_alloc_local(1 << 20, 8, NULL), 10));
    return 0;
}
EOF
exits 0 pim-sim --json=report.json --annotate --trace=trace --timeline=timeline.json \
    --memory-trace=requests --html=page.html ./main

equal "$(grep -c ': scale: lane 9: ' trace)" 37
matches trace 'device\.s:12: scale: lane 8: ld s0\.v0, \[s0\.r0\] \|\| repeat 32$'
equal "$(grep -Ec '^    write 0x[0-9a-f]+00, 256 bytes, vault (8|9|1[0-5])$' trace)" 20
equal "$(grep -c WRITE requests)" 20

holds timeline.json '[.traceEvents[] | select(.ph == "M").args.name | select(startswith("lane"))] ==
    ["lanes", "lane  8", "lane  9"]'
# Each track has its kernel and, within that, its bundles one after another.
# shellcheck disable=SC2016 # the variable is jq's
holds timeline.json '[.traceEvents[] | select(.ph == "X" and .pid == 5)] | group_by(.tid) |
    length == 2 and all(.[0] as $kernel | $kernel.name == "scale" and (.[1:] | length == 37 and
        .[0].ts >= $kernel.ts and .[-1].ts + .[-1].dur <= $kernel.ts + $kernel.dur + 1e-6 and
        ([.[:-1], .[1:]] | transpose | all(.[1].ts > .[0].ts + .[0].dur - 1e-6))))'

holds report.json 'any(.loops[]; .is_loop and .function == "scale" and
    [.lines[] | [.line, .executions, .text[:3]]] == [[12, 20, "ld "], [13, 20, "fad"], [14, 20, "st "]])'
contains page.html '<h2>Kernels and lanes</h2>'
contains page.html 'lane 9'
contains page.html 'fadd s0.v1, s0.v0, s0.v0'
