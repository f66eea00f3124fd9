#!/bin/bash
# Included files may hold PIM instructions, and are found as GNU as finds them.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir 'some place'
cat >'some place/put.inc' <<'END'
.ifndef GUARD
GUARD = 1
.include "put.inc"
.macro fetch name
.include "\name"
.endm
.endif
END
constants 'some place/n.inc' n
cat >in.s <<'END'
.include "put.inc"
n = 1
.include "n.inc"
n = 2
.include "n.inc"
n = 3
fetch n.inc
.if 0
.include "missing.inc"
.endif
END
constants plain.s 1 2 3
same_code in.s plain.s -I 'some place'
rejects "in.s:1: error: can't open put.inc" pim-as in.s

pim-as -I 'some place' --MD in.d in.s -o in.o
contains in.d 'in.o:'
contains in.d 'some\ place/put.inc'
lacks in.d /pim-

printf 'nop\nPIM_FENCE 1\n' >bad.inc
refuses 'bad.inc:2:11: error' <<<$'.include "bad.inc"\nbogus'
contains err 'in.s:1:1: note: reached from here'
contains err 'in.s:2: error'

constants one.s 1
constants two.s 2 3
pim-as one.s - -o both.o <two.s
equal "$(contents both.o)" "$(contents second.o)"
