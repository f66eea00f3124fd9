#!/bin/bash
# Operands are expressions of GNU as, with its precedence, evaluated where they stand.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

constants in.s '1+2<<3' '2+3&1' 010 0b11 "'a" "';'" "'#'+1" "','" '-(3)' '4 shl 1' LATER n \
    'n; .set n, n+1' n 'end-start' 'start-.' GLOBAL GIVEN
sed -i '1i .set n, 5' in.s
cat >>in.s <<'END'
start: .skip 3
end:
.equ LATER, LAST*2
.equ LAST, 21
.globl GLOBAL
GLOBAL = 9
END
constants plain.s 17 3 8 3 97 59 36 44 -3 8 42 5 5 6 3 54 9 77
echo .skip 3 >>plain.s
same_code in.s plain.s --defsym GIVEN=77
rejects 'NAME=VALUE' pim-as --defsym GIVEN in.s

refuses 'symbol definition loop' <<'END'
.equ a, b
.equ b, a
PIM_8B_BROADCAST_QWORD V_0_R64b_0, a
END
refuses "in.s:1:36: error: 'nowhere' is not a constant" \
    <<<'PIM_8B_BROADCAST_QWORD V_0_R64b_0, nowhere'
refuses "'here' is an address" <<<'here: PIM_8B_BROADCAST_QWORD V_0_R64b_0, here'
refuses 'in.s:1:' <<<'PIM_8B_LOAD_QWORD V_0_R64b_0, [one+other]'
refuses 'need a symbol' <<<'N = 4; PIM_8B_LOAD_QWORD V_0_R64b_0, [rip+N]'
