#!/bin/bash
# Comment marks and separators mean nothing in strings, nor mnemonics in comments.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >in.s <<'END'
.ascii "; PIM_FENCE #\"/*"; PIM_FENCE  # PIM_FENCE, and a lone " quote
.ascii "\\"; PIM_FENCE /* ; PIM_FENCE */
.byte '", '#, ';; PIM_FENCE
/ PIM_FENCE
END
cat >plain.s <<'END'
.byte 59, 32, 80, 73, 77, 95, 70, 69, 78, 67, 69, 32, 35, 34, 47, 42
PIM_FENCE
.byte 92
PIM_FENCE
.byte 34, 35, 59
PIM_FENCE
END
same_code in.s plain.s

refuses in.s:1: <<<'PIM_8B_VMOV_QWORD V_0_R64b_ 0, V_0_R64b_1'
refuses in.s:1: <<<'PIM_8B_VMOV_QWORDV_0_R64b_0, V_0_R64b_1'
refuses in.s:1: <<<'PIM_8B_BROADCAST_QWORD V_0_R64b_0, 1 2'
