#!/bin/bash
# A release's program runs on today's libpimsim, with its probes and the description that it
# carries, and does the work that it did then.
# shellcheck source=testsuite/stored/lib.sh
. "$(dirname "$0")/lib.sh"

work() {
    json "$1" '[.host.instructions, (.pim | .instructions, .bytes_read, .bytes_written)] | @text'
}

check() {
    rm mine.isa
    equal "$(./program)" "$program_output"
    equal "$(PIM_SIM_SIMD=sse2 ./program)" "$program_output"

    exits 0 pim-sim --trace=trace --json=today.json ./program
    equal "$(cat out)" "$program_output"
    equal "$(work today.json)" "$(work report.json)"
    equal "$(pim_lines trace | sort -u)" "$(pim_lines kernels.s | sort -u)"

    exits 0 pim-objdump -d program
    equal "$(pim_lines out)" "$(pim_lines kernels.s)"
}
for_each_release program check
