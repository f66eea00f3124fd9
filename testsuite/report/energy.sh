#!/bin/bash
# Each part of the energy is a count, worked out by hand, times its own parameter.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

vector_sum sum 10 --profile
exits 0 pim-sim --json=all.json ./sum
holds all.json '[.energy[]] | length == 5 and (add | near(report.energy_nj))'
mapfile -t zeros < <(jq -r '.parameters | keys[] | select(startswith("energy.")) | "--set=\(.)=0"' all.json)

# only PARAMETER PART CONDITION: with PARAMETER at a million and the rest 0, PART is the whole.
only() {
    exits 0 pim-sim "${zeros[@]}" "--set=energy.$1=1000000" --json=one.json ./sum
    holds one.json ".energy.$2 | . == report.energy_nj and $3"
}

only dram_fj_per_bit dram_nj 'near(8 * ([report.vaults[].bus_bytes] | add)) and . >= 8 * 10 * 24576'
only dram_standby_mw dram_nj 'near(32 * 1000 * report.time_ns)'
only lane_fj.int_alu vpus_nj 'near(10 * 2048)'
only lane_fj.fp_mul vpus_nj '. == 0'
only vpu_fj_per_byte vpus_nj 'near(10 * 6 * 8192)'
only host_mw host_nj 'near(1000 * report.time_ns)'
only host_fj_per_instruction host_nj 'near(report.host.instructions)'

# Each instruction crosses a link in a packet, and remote data crosses the crossbar.
loop sum 10 <<<'PIM_256B_LOAD_DWORD V_1_R2048b_0, [rdi]'
only crossbar_fj_per_bit crossbar_nj 'near(8 * 10 * 256)'
only link_fj_per_bit links_nj '. >= 8 * 10 * 16 and . < 8 * 10 * 256'
holds one.json '.energy | has("host_nj") | not'
