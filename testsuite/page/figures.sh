#!/bin/bash
# The figures are SVG files, whose bars are the speed-ups that pim-compare finds.
# shellcheck source=testsuite/page/lib.sh
. "$(dirname "$0")/lib.sh"

export PATH=${top_builddir:?}/bench:$PATH
need_cpu avx512vl
bench=$top_srcdir/bench
exits 2 bash "$bench/figures/figures.sh" --small no-such-kernel
exits 0 bash "$bench/figures/figures.sh" --small vector-sum
for figure in 5 6 7; do
    is_sound figure-$figure.svg
done
equal "$(query figure-5.svg '//g[@font-weight]/text/text()')" 15.8
equal "$(query figure-7.svg '//g[@font-weight]/text/text()' | paste -sd' ')" '6.1 11.8'

export PIM_CC=gcc
pim-cc --pim-profile --pim-offload=off -O2 -c "$bench/kernels/harness.c"
exits 0 pim-compare --policy=primo --vector-size=1024 --region=vector_sum --arg=5003 \
    --json=report.json -- -O3 -march=skylake-avx512 -mprefer-vector-width=512 \
    "$bench/kernels/vector-sum.c" harness.o -lm
bar=$(query figure-5.svg 'substring-after(//title[starts-with(., "vector-sum, 1024 B")], ": ")')
holds report.json ".speedup - $bar | fabs <= 0.005"
