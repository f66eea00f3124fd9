#!/bin/bash
# Every command computes what plain C does, atomically, and refuses a misaligned address.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cc -O1 -S "$top_srcdir/testsuite/hmc/commands.c"
pim-as --isa=hmc commands.s -o commands.o
pim-ld commands.o -o commands
./commands
exits 125 ./commands misaligned
contains err "is not aligned to 16 bytes"
