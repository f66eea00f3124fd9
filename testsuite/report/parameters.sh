#!/bin/bash
# A report holds its whole machine, so that its figures can be made again.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

vector_sum sum 10
exits 0 pim-sim --set=banks=4 --set=dram.trcd_ps=20000 --json=first.json ./sum
contains err 'on hmc2 with banks=4 dram.trcd_ps=20000,'
holds first.json '.parameters | .banks == 4 and .vaults == 32 and .["dram.trcd_ps"] == 20000'
equal "pim-sim (pimutils) $(json first.json .release)" "$(pim-sim --version | sed 1q)"

jq -r '.parameters | to_entries[] | "\(.key) = \(.value)"' first.json >cited.machine
exits 0 pim-sim --machine=cited.machine --json=again.json ./sum
cmp first.json again.json
holds first.json ".time_ns > $(counts .time_ns ./sum)"
