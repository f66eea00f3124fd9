#!/bin/bash
# pim-compare's table and JSON, for a region on a chosen machine.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    exits 0 pim-compare --offload=always --region=add --json=report.json -- \
        -O3 --pim-set=vaults=16 main.c add.c
    equal "$(cat err)" ""
    contains out "are identical"
    contains out "Speed-up: $(printf %.2f "$(json report.json .speedup)")"
    json report.json '.identical and (.speedup * .offloaded.time_ns / .baseline.time_ns - 1 | fabs) < 1e-6'
    json report.json '.baseline.pim.instructions == 0 and .offloaded.pim.bytes_written > 19000'
    json report.json '[.baseline, .offloaded] | all(.region.calls == 1 and (.vaults | length) == 16)'
}
under_each_compiler check

pim-compare --json=- -- -O2 main.c add.c >report.json 2>table
json report.json '.identical'
contains table "Nothing ran on the PIM"
