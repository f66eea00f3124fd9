#!/bin/bash
# The demos run, and the hand-written RVU kernel is right around every vector boundary.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

examples=$top_srcdir/examples
exits 0 bash "$examples/demo.sh"
contains out "PIM_4096B_VFMADD_DWORD"
contains out "100000 of 100000 elements are right"
contains out "Speed-up: "
contains out "The demo passed."
exits 0 bash "$examples/amc/run.sh"

pim-opt --vector-size=4096 "$examples/saxpy.s" | pim-as - -o saxpy.o
cc -c "$examples/main.c"
pim-ld main.o saxpy.o -o saxpy
for n in 0 1 63 64 65 1023 1024 1025 1088 2047 2048 5000; do
    equal "$(./saxpy "$n")" "saxpy: $n of $n elements are right"
done
