#!/bin/bash
# Random C loops give the native build's results under pim-cc, and most of them
# really run on the PIM. For a longer run, or to repeat a failure:
#
#     random.sh FIRST-BATCH BATCHES
#
# A batch is 25 programs in one file, and its number chooses the compiler and flags.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

first=${1:-0} batches=${2:-8} size=25
here=$top_srcdir/testsuite/cc
compilers=(gcc clang)
levels=(-O2 -O3 "-O3 -masm=intel" "-O3 -fno-math-errno -fPIC" -O1 "-O3 -funroll-loops" -Os)
machines=(x86-64)
! has_cpu avx2 || machines+=(x86-64-v3)
if has_cpu avx512dq; then
    machines+=("x86-64-v4 -mprefer-vector-width=512")
else
    echo "AVX-512 code is left out: this processor has no AVX-512"
fi
options=("" "" --pim-vector-size=256 --pim-strict "--pim-policy=primo" "" "--pim-set=vpu.registers=4"
    --pim-vector-size=4096 "--pim-strict --pim-vector-size=32" "" "--pim-vpu=primo")

cc -O2 -D_GNU_SOURCE -c "$here/random-harness.c" -o harness.o
offloaded=0 wrong=0
for ((batch = first; batch < first + batches; batch++)); do
    export PIM_CC=${compilers[batch % 2]}
    # What gcc fuses can depend on flags that pim-cc adds, unless it is strict.
    option=${options[batch % ${#options[@]}]} contract=off
    [[ $option != *strict* ]] || contract=fast
    read -ra flags <<<"${levels[batch % ${#levels[@]}]} -march=${machines[batch % ${#machines[@]}]} -ffp-contract=$contract"
    read -ra own <<<"--pim-offload=always $option"
    "${top_builddir:?}/testsuite/cc/random-loops" $((batch * size)) $size >programs.c
    "$PIM_CC" "${flags[@]}" -w -I"$here" programs.c harness.o -lm -o native
    pim-cc "${flags[@]}" "${own[@]}" -w -I"$here" programs.c harness.o -lm -o offloaded
    ./native >want
    pim-sim --functional --json=report.json ./offloaded >got 2>err || true
    if ! cmp -s want got; then
        echo "batch $batch ($PIM_CC ${flags[*]} ${own[*]}) differs:"
        diff want got || true
        wrong=$((wrong + 1))
    fi
    offloaded=$((offloaded + $(json report.json '[.functions[] | select(.pim_instructions > 0)] | length')))
done
echo "$((batches * size)) programs, $offloaded with PIM instructions, $wrong batches wrong"
equal $wrong 0
((2 * offloaded >= batches * size)) || fail "too few programs ran on the PIM"
