#!/bin/bash
# DGEMM gives the host's results at every depth of tile, and around its other edges.
# shellcheck source=testsuite/examples/lib.sh
. "$(dirname "$0")/lib.sh"

build dgemm
for k in {0..50} 95 96 97; do
    right $((9 * 33)) ./dgemm --lanes=1 9 33 "$k"
done
for lanes in 1 3 32; do
    for m in 0 1 4 5 13 131; do
        for n in 0 1 32 65; do
            right $((m * n)) ./dgemm --lanes=$lanes $m $n 49
        done
    done
done
right $((101 * 31)) ./dgemm --lanes=19 --local 101 31 100

# With whole groups of four rows, no operation is wasted.
right $((64 * 40)) pim-sim --json=report.json ./dgemm --lanes=4 64 40 50
equal "$(json report.json .launched.flops)" $((2 * 64 * 40 * 50))
