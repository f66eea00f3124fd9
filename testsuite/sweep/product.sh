#!/bin/bash
# A sweep runs every combination, shares baselines, and agrees with single comparisons.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

sweep=(--offload=always --vary 'vaults=8,32' '--vary=vector-size=256,1024' "${program[@]}")
exits 0 pim-compare --jobs=3 --csv=three.csv --json=three.json "${sweep[@]}"
ran 6
contains err "6 of 6 runs done"
contains out "in job $(json three.json '.points | max_by(.speedup).job') (vaults="
equal "$(json three.json '[.points[].values | .vaults + "/" + ."vector-size"] | join(" ")')" \
    "8/256 8/1024 32/256 32/1024"
json three.json '.format == 1 and .keys == ["vaults", "vector-size"]'
json three.json '[.points[] | .baseline, .offloaded | .vaults | length] == [8,8,8,8,32,32,32,32]'
equal "$(cut -d, -f1-5 three.csv | sed -n '1p;3p' | xargs)" \
    "job,vaults,vector-size,status,speedup 2,8,1024,identical,$(json three.json '.points[1].speedup')"

exits 0 pim-compare --offload=always --set=vaults=8 --vector-size=1024 --json=single.json "${program[@]}"
equal "$(json three.json '.points[1] | del(.job, .values, .status)')" \
    "$(json single.json 'del(.format)')"

exits 0 pim-compare --jobs=1 --no-progress --store=other/store --csv=- --json=one.json "${sweep[@]}"
lacks err "runs done"
cmp out three.csv
cmp one.json three.json

# Pages have the hot loops, even from results that were made without one in mind.
exits 0 pim-compare --collect --html=sweep.html "${sweep[@]}"
contains sweep.html vector-size
contains sweep.html PIM_
exits 0 pim-compare --offload=always --html=single.html "${program[@]}"
contains single.html PIM_
