#!/bin/bash
# An unknown or impossible parameter is named, and every built-in value has a source.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

echo '0x0 READ 0' >trace
replay() {
    pim-sim --replay=trace --request-size=256 --json=report.json "$@"
}

# refuses SETTING TEXT
refuses() {
    exits 125 replay --set="$1"
    contains err "$2"
}

refuses dram.trcd=1 "unknown machine parameter 'dram.trcd'"
refuses energy.lane_fj.mac=1 "unknown machine parameter 'energy.lane_fj.mac'"
refuses dram.burst_ps=0 "dram.burst_ps must be"
refuses link.count=17 "link.count must be"
refuses vpu.queue=0 "vpu.queue must be"
refuses block_bytes=16 "dram.burst_bytes (32) cannot be more than block_bytes (16)"
refuses dram.tras_ps=100 "dram.trcd_ps (13600) cannot be more than dram.tras_ps (100)"
refuses dram.trefi_ps=300000 "dram.trefi_ps (300000) must be 0"
refuses host.l2.ways=7 "host.l2.ways (7)"
refuses host.l3.cycles=2 "cannot be more than host.l3.cycles (2)"

exits 0 replay
equal "$(json report.json '.time_ns * 10 | round')" 536
exits 0 replay --machine=hmc2-gem5
equal "$(json report.json '.time_ns * 10 | round')" $((80 + 102 + 99 + 256))

equal "$(grep -h '^[a-z].*=' "$top_srcdir"/isa-spec/hmc2*.machine | grep -v -e '^name ' -e '# .')" ""
