#!/bin/bash
# A sweep's jobs run under GNU parallel, and one at a time as a Slurm array's do.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

parallel --version 2>/dev/null | grep '^GNU parallel' || skip "GNU parallel is not installed"
export PARALLEL_HOME=$scratch/.parallel

mkdir "it's {} a \$place"
mv add.[ch] harness.o runs ./it*/
cd ./it*/ || exit
# shellcheck disable=SC2016
sweep=(--offload=always --arg=5000 --arg='$(touch x) `touch x`; "{}" \ é' --arg=
    --vary 'vector-size=256,512,1024,2048' "${program[@]}")
PIM_CC='gcc -fno-common' pim-compare --print-jobs "${sweep[@]}" >"$scratch/jobs"
equal "$(wc -l <"$scratch/jobs")" 4
absent pim-sweep
collect() {
    PIM_CC='gcc -fno-common' exits "$1" pim-compare --collect --json=all.json "${sweep[@]}"
}

(cd / && sed -n 2p "$scratch/jobs" | sh)
ran 2
collect 2
contains err "of jobs 1,3-4"
equal "$(statuses all.json)" "missing identical missing missing"
ran 0

# They start together, and still only one runs the baseline.
rm -r pim-sweep
(cd "$scratch" && parallel --will-cite --jobs 4 <"jobs")
ran 5
collect 0
equal "$(statuses all.json)" "identical identical identical identical"
absent x
