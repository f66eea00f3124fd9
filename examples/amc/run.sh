#!/bin/bash
# Builds and runs three kernels for the Active Memory Cube's lanes. It leaves nothing behind.
# shellcheck source=examples/lib.sh
. "$(dirname "$0")/../lib.sh"
cp "$examples"/amc/*.[chs] .

step "The hosts are ordinary C. pim-cc knows where <pim/launch.h> is."
run pim-cc --pim-offload=off -O2 -c common.c daxpy-host.c dgemm-host.c curve-host.c

step "daxpy.s is a whole program for a lane. It becomes a device object, which pim-ld embeds."
run pim-as --isa=amc daxpy.s -o daxpy.o
run pim-ld daxpy-host.o common.o daxpy.o -lm -o daxpy
run ./daxpy 100003
expect ': 100003 of 100003 results'

step "The host can take a part of the job while the lanes work."
run ./daxpy --lanes=4 --host=20 100003
expect ': 100003 of 100003 results'

step "dgemm.s keeps a tile of B in registers. How near does it come to the lanes' peak?"
run pim-as --isa=amc dgemm.s -o dgemm.o
run pim-ld dgemm-host.o common.o dgemm.o -lm -o dgemm
run pim-sim ./dgemm --lanes=8 --local 1024 64 96
expect ': 65536 of 65536 results'

step "horner.s is a plain sequence. Pack it into words, and put it in an archive."
run pim-opt --isa=amc horner.s -o horner.packed.s
run pim-as --isa=amc horner.packed.s -o horner.o
run ar rcs libhorner.a horner.o
run pim-objdump -d --no-show-raw-insn horner.o

step "curve.s calls it, and reads the host's coefficients."
run pim-as --isa=amc curve.s -o curve.o
run pim-ld curve-host.o common.o curve.o -L. -lhorner -lm -o curve
run ./curve 10007
expect '^the lanes counted 10007 points$'
expect ': 10007 of 10007 results'
