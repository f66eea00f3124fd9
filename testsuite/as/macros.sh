#!/bin/bash
# Macros, repetition and conditionals work on every part of a PIM instruction.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >in.s <<'END'
.macro put value=1
PIM_8B_BROADCAST_QWORD V_0_R64b_0, \value
.endm
.macro count from, to
.if \from > \to
.exitm
.endif
put \from
count "(\from+1)", \to
.endm
put
count 2, 4
.set i, 5
.rept 2
PIM_8B_BROADCAST_QWORD V_0_R64b_0, i
.set i, i+1
.endr
.irp bytes, 8
.irpc r, 0
PIM_\bytes\()B_BROADCAST_QWORD V_0_R64b_\r, 7
.endr
.endr
.ifdef UNDEFINED
PIM_FENCE nonsense
.else
PIM_8B_BROADCAST_QWORD V_0_R64b_0, 8
.endif
.altmacro
.macro alternate number
PIM_8B_BROADCAST_QWORD V_0_R64b_0, number
.endm
alternate %(4+5)
.end
PIM_FENCE
END
constants plain.s 1 2 3 4 5 6 7 8 9
same_code in.s plain.s

# No line of this one starts with a mnemonic.
cat >hidden.s <<'END'
.macro apply operation, value
\operation V_0_R64b_0, \value
.endm
apply PIM_8B_BROADCAST_QWORD, 3
END
constants plain.s 3
same_code hidden.s plain.s

# Both runs of GNU as give a site the same size.
printf 'start: PIM_FENCE\n.rept 2\nPIM_FENCE\n.endr\n.if .-start == 54\nPIM_FENCE\n.endif\n' >sized.s
printf 'PIM_FENCE\n%.0s' 1 2 3 4 >plain.s
same_code sized.s plain.s

printf '.print "once"\n.rept 1\nPIM_FENCE\n.endr\n' >print.s
equal "$(pim-as print.s)" once
