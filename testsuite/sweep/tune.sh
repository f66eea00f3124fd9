#!/bin/bash
# --tune finds better options, and pim-compare and pim-cc then get the same from its file.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

options=(--set=vaults=2 --offload=always --vector-size=256 --unroll=1 --arg=20000)
exits 0 pim-compare --tune --json=tuned.json "${options[@]}" "${program[@]}"
contains out "changed: 1."
grep '^loop add.c add 1 [0-9a-f]* [a-z-]*=.*# line 4' pim.tuning
json tuned.json '.identical and .offloaded.time_ns < .tuning.default_time_ns'
: >runs

exits 0 pim-compare --vary tuning=,pim.tuning --json=both.json "${options[@]}" "${program[@]}"
lacks err warning
equal "$(json both.json '[.points[].offloaded.time_ns]')" \
    "$(json tuned.json '[.tuning.default_time_ns, .offloaded.time_ns]')"

# The search resumes too, and does not depend on the number of jobs.
exits 0 pim-compare --tune=- --jobs=1 "${options[@]}" "${program[@]}"
cmp out pim.tuning
ran 0

# At this length, every run after the baseline's and the default's prints something else.
exits 0 pim-compare --tune=kept --json=kept.json "${options[@]/20000/19999}" "${program[@]}"
contains err "their results differ"
json kept.json '.identical and .offloaded.time_ns == .tuning.default_time_ns'
lacks kept =

exits 1 pim-compare --tune=none --arg=7 --offload=always "${program[@]}"
contains err "nothing is tuned"
absent none
