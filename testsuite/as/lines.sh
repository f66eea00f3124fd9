#!/bin/bash
# With -g a site has the line of the user's file, and no temporary name is left.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

printf 'nop\nPIM_FENCE\n' >other.inc
cat >in.s <<'END'
.file "renamed.c"
.macro fence
PIM_FENCE
.endm
PIM_8B_VMOV_QWORD V_0_R64b_0, /* a comment
   of two lines */ V_0_R64b_1
PIM_FENCE
.include "other.inc"
PIM_FENCE
fence
END
pim-as -g in.s -o in.o
addr2line -s -e in.o 0 12 25 37 49 | xargs >got
grep -qxE 'in.s:5 in.s:7 other.inc:2 in.s:9 in.s:(3|10)' got || fail "$(cat got)"
pim-as -g in.s -o again.o
cmp in.o again.o
