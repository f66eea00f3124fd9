#!/bin/bash
# A release's report annotates its program, and its machine file gives the same machine.
# Today's report has all of its keys, with values of the same types.
# shellcheck source=testsuite/stored/lib.sh
. "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2016
keys() {
    json "$1" 'paths as $path | "\($path | map(strings) | join(".")) \(getpath($path) | type)"' |
        sort -u
}

check() {
    exits 0 pim-objdump --annotate=report.json --disassemble=with_mine program
    equal "$(grep -cE '^ +2 .*\|.*PIM_' out)" 8

    exits 0 pim-sim --machine=stored.machine --json=today.json ./program
    equal "$(json today.json .machine)" stored
    jq -es '.[1].parameters + .[0].parameters == .[1].parameters' report.json today.json
    equal "$(comm -23 <(keys report.json) <(keys today.json))" ''
}
for_each_release report.json check
