#!/bin/bash
# The table shows the figures of the JSON, and --report sends it elsewhere.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

vector_sum sum 100
exits 0 pim-sim --json=report.json ./sum
equal "$(cat out)" ""
mv err table
matches table "^  time +$(printf %.2f "$(json report.json '.time_ns / 1000')") us +limited by "
matches table "^  bandwidth +$(printf %.1f "$(json report.json .bandwidth_gb_per_s)") GB/s .* 320 GB/s$"
matches table "^  energy \(estimate\) +$(printf %.2f "$(json report.json '.energy_nj / 1000')") uJ +DRAM "
matches table '^  vault balance +100 % +32 of 32 vaults'
matches table '^  PIM instructions +400$'
matches table '^  kernel +[0-9.]+ us +100% +400  [a-z]'
holds report.json '.bandwidth_gb_per_s | near(100 * 24576 / report.time_ns)'
[ "$(wc -l <table)" -le 16 ] || fail "too long: $(cat table)"

exits 0 pim-sim --report=elsewhere ./sum
equal "$(cat out err)" ""
cmp table elsewhere
exits 0 pim-sim --report=/dev/null ./sum
equal "$(cat out err)" ""

# Eight vaults of 32 have equal shares.
loop quarter 1 <<<'PIM_2048B_LOAD_DWORD V_0_R16384b_0, [rdi]'
equal "$(counts .vault_balance ./quarter)" 0.25
matches err '^  vault balance +25 % +8 of 32 vaults had traffic; 8 VPUs'

# Nothing is divided by a time of zero.
equal "$(counts '[.time_ns, .energy_nj, .limited_by, .bandwidth_gb_per_s]' true)" '[0,0,null,0]'
lacks err nan
