#!/bin/bash
# The launch API keeps its promises, however the program is run or linked.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

device kernels <"$here/jobs.s"
compile jobs -I"$top_srcdir/include" <"$here/jobs.c"
pim-ld jobs.o kernels.o -o jobs
every_way 0 ./jobs
pim-ld -static jobs.o kernels.o -o static
exits 0 ./static

# With probes, the lanes also run while the host does.
cc -O2 -D_GNU_SOURCE -I"$top_srcdir/include" -S "$here/jobs.c" -o jobs.s
pim-as --profile jobs.s -o jobs.o
pim-ld jobs.o kernels.o -o probed
exits 0 pim-sim ./probed
