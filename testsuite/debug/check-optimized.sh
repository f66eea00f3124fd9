#!/bin/bash
# What pim-opt writes is clean under --check, spills included.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

kernels=$top_srcdir/bench/kernels
cc -O2 -c "$kernels/harness.c"
pim-cc --pim-offload=always --pim-reassociate --pim-set=vpu.registers=4 -O2 \
    "$kernels/regression.c" harness.o -lm -o prog
exits 0 pim-sim --check --functional --json=report.json ./prog 5003
equal "$(jq -c '[.findings, .pim.instructions > 0]' report.json)" "[[],true]"
