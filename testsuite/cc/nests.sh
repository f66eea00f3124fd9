#!/bin/bash
# Random nests give the native results in every shape, and touch nothing more.
# For a longer run, or to repeat a failure:
#
#     nests.sh FIRST-BATCH BATCHES [PIM-CC-OPTION]...
#
# A batch is 20 nests in one file, and its number chooses the compiler and options.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

first=${1:-0} batches=${2:-4} size=20
compilers=(gcc gcc clang)
levels=("-O2 -fno-tree-vectorize" -O3 "-O2 -fno-tree-vectorize -masm=intel" "-O3 -fPIC" -Os)
! has_cpu avx2 || levels+=("-O3 -march=x86-64-v3" "-O2 -march=x86-64-v3")
options=(--pim-set=vaults=2 --pim-set=vaults=1 "" "--pim-set=vaults=2 --pim-set=vpu.registers=4"
    "--pim-vector-size=256" "--pim-set=vaults=2 --pim-reuse=off" "--pim-set=vaults=1 --pim-jam=3"
    "--pim-set=vaults=1 --pim-pipeline=off" "--pim-vector-size=64 --pim-unroll=3"
    "--pim-set=vaults=2 --pim-flatten=off" "--pim-set=vaults=1 --pim-set=vpu.registers=16")

cc -O2 -D_GNU_SOURCE -I"$top_srcdir" -c "$top_srcdir/testsuite/cc/nest-harness.c" -o harness.o
offloaded=0 wrong=0
for ((batch = first; batch < first + batches; batch++)); do
    export PIM_CC=${compilers[batch % ${#compilers[@]}]}
    read -ra flags <<<"${levels[batch % ${#levels[@]}]} -ffp-contract=off -w -I$top_srcdir"
    read -ra own <<<"--pim-offload=always --pim-remarks ${options[batch % ${#options[@]}]} ${*:3}"
    "${top_builddir:?}/testsuite/cc/random-nests" $((batch * size)) $size >nests.c
    cc -O1 -ffp-contract=off -w -I"$top_srcdir" -DTRACED -c nests.c -o traced.o
    pim-cc "${flags[@]}" "${own[@]}" nests.c traced.o harness.o -o nests 2>remarks ||
        fail "batch $batch: $(grep -v remark: remarks)"
    cat remarks >>all-remarks
    read -ra machine <<<"$(grep -o -- '-set=[^ ]*' <<<"${own[*]}" | sed 's/^/-/' | xargs)"
    if ! pim-sim --functional "${machine[@]}" --json=report.json ./nests 2>err; then
        echo "batch $batch ($PIM_CC ${flags[*]} ${own[*]}) failed"
        wrong=$((wrong + 1))
    fi
    offloaded=$((offloaded + $(json report.json '[.functions[] | select(.pim_instructions > 0)] | length')))
done
grep -oE '(offloaded|else) at [0-9]+ bytes, [a-z ]+' all-remarks | cut -d, -f2 | sort | uniq -c
echo "$((batches * size)) nests, $offloaded with PIM instructions, $wrong batches wrong"
equal $wrong 0
((2 * offloaded >= batches * size)) || fail "too few nests ran on the PIM"
