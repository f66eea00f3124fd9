#!/bin/bash
# --functional keeps the counts, and leaves out all that needs time.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

vector_sum sum 10 --profile
same='[.pim, .host.instructions, [.vaults[].operations], [.sites[][].executions]]'
timed=$(counts "$same" ./sum)
equal "$(counts "$same" --functional ./sum)" "$timed"
equal "$(jq -c '[del(.parameters) | paths[-1] | strings | select(test("_n[sj]$"))]' report.json)" '[]'
contains err 'neither time nor energy is modelled'
lacks err GB/s
