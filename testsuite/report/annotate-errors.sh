#!/bin/bash
# pim-objdump --annotate takes only a report of the same code.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

loop prog 10 <<<'PIM_256B_VADD_DWORD V_0_R2048b_0, V_0_R2048b_1, V_0_R2048b_2'
loop other 10 <<<'PIM_256B_VSUB_DWORD V_0_R2048b_0, V_0_R2048b_1, V_0_R2048b_2'
exits 0 pim-sim --json=report.json ./prog

# bad MESSAGE REPORT [FILE]
bad() {
    rejects "$1" pim-objdump -d "--annotate=$2" "${3:-prog}"
    equal "$(cat out)" ""
}
bad "'report.json' has no figures for 'other': it is the report of another program" report.json other
bad "needs a program or shared library, not 'prog.o'" report.json prog.o
bad "cannot read 'missing'" missing
head -n 3 report.json >cut.json
bad 'cut.json:4: error: expected a report in JSON' cut.json

# changed FILTER MESSAGE
changed() {
    jq "$1" report.json >changed.json
    bad "$2" changed.json
}
changed '[.]' 'is not a report that pim-sim --json wrote'
changed 'del(.sites)' 'is not a report that pim-sim --json wrote'
changed '.format = 2' 'in format 2, but this release reads 1'
changed '.sites[] = 1' damaged
changed '.sites[][0].executions = "many"' damaged
changed '.sites = {}' 'no PIM or probed code ran'
