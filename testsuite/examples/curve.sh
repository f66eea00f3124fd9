#!/bin/bash
# A kernel calls packed code from an archive, reads the host's data and counts in its own.
# shellcheck source=testsuite/examples/lib.sh
. "$(dirname "$0")/lib.sh"

pim-opt --isa=amc "$amc/horner.s" | pim-as --isa=amc - -o horner.o
ar rcs libhorner.a horner.o
build curve libhorner.a
for lanes in 1 3 32; do
    for n in 0 1 31 32 33 96 97 1024 1025 5001; do
        right $n ./curve --lanes=$lanes $n
        contains out "the lanes counted $n points"
    done
done

# As the comments say: the archive is needed, and so is the packing.
rejects horner pim-ld curve-host.o common.o curve.o -lm -o lacking
rejects horner.s pim-as --isa=amc "$amc/horner.s" -o unpacked.o
