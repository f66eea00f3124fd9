#!/bin/bash
# A point that fails or differs is recorded as such, and the others are kept.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

touch crowded
sweep=(--offload=always --vary 'arg=0,7,9,100' --csv=all.csv --json=all.json "${program[@]}")
exits 2 pim-compare "${sweep[@]}"
equal "$(statuses all.json)" "failed different failed identical"
contains err "job 1 (arg=0) failed: there is nothing to compare"
contains err "job 2 (arg=7) is NOT identical: standard output differs"
contains err "job 3 (arg=9) failed: the program was stopped by signal 9"
contains out "NOT identical"
contains out "in job 4 (arg=100)"
contains all.csv "1,0,failed,,,,,,,,,,,,\"there is nothing"
ran 8

# Only what failed is tried again.
rm crowded
exits 1 pim-compare --offload=always --vary arg=7,9,100 --json=all.json "${program[@]}"
equal "$(statuses all.json)" "different identical identical"
ran 2

# A status that a signal would give is still only a status.
echo 'int main(void) { return 128 + 9; }' >status.c
exits 0 pim-compare --vary jam=1 -- -O0 status.c
contains err "ended with status 137"
lacks err Killed

# A size may suit one machine and not another, and a build may fail.
exits 2 pim-compare --vary vaults=4,32 --vary vector-size=256,8192 --json=all.json "${program[@]}"
equal "$(statuses all.json)" "identical failed identical identical"
json all.json '.points[1].message | contains("widest register")'
exits 2 pim-compare --vary vaults=4 --vary vector-size=256 --vary cc=,missing.c --json=all.json "${program[@]}"
equal "$(statuses all.json)" "identical failed"
contains err missing.c

# A sweep that cannot start leaves no earlier one's files to be taken for its own.
exits 2 pim-compare --vary vaults=x --json=all.json --csv=all.csv "${program[@]}"
absent all.json
absent all.csv
