#!/bin/bash
# DAXPY gives the host's results around every edge of a vector, a block and a round of the lanes.
# shellcheck source=testsuite/examples/lib.sh
. "$(dirname "$0")/lib.sh"

build daxpy
for lanes in 1 3 32; do
    for n in 0 1 31 32 33 97 127 128 129 383 384 385 4095 4096 4097 12345; do
        right $n ./daxpy --lanes=$lanes $n
    done
done

right 10007 ./daxpy --lanes=19 --local 10007
right 10007 ./daxpy --lanes=5 --host=30 10007
contains out "the host took 3002 elements, and the lanes 7005"

# It touches nothing past the end: each element is read twice and written once.
right 10007 pim-sim --json=report.json ./daxpy --lanes=7 10007
equal "$(json report.json '.launched | .local_bytes + .remote_bytes')" $((24 * 10007))
equal "$(json report.json .launched.flops)" $((2 * 10007))

# The check can fail: a kernel that subtracts is caught.
sed 's/fma /fms /g' "$amc/daxpy.s" | pim-as --isa=amc - -o wrong.o
pim-ld daxpy-host.o common.o wrong.o -lm -o wrong
exits 1 ./wrong 1000
contains out ": 0 of 1000 results"

rejects "'33' is not a number from 1 to 32" ./daxpy --lanes=33
