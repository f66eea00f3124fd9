#!/bin/bash
# Each AiM command gives the values that independent C does.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cc -O1 -S "$top_srcdir/testsuite/aim/values.c" -o values.s
pim-as --isa=aim values.s -o values.o
pim-ld values.o -lm -o values
./values
