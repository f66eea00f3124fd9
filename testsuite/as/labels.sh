#!/bin/bash
# Numeric labels can be redefined, and a missing one is reported where it is used.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >numeric.s <<'END'
0: nop
1: PIM_8B_LOAD_QWORD V_0_R64b_0, [0b+0b1]
1: PIM_8B_LOAD_QWORD V_0_R64b_0, [1b]
PIM_8B_LOAD_QWORD V_0_R64b_0, [1f]
1: PIM_FENCE: PIM_8B_LOAD_QWORD V_0_R64b_0, [.]
END
cat >named.s <<'END'
.La: nop
PIM_8B_LOAD_QWORD V_0_R64b_0, [.La+1]
.Lb: PIM_8B_LOAD_QWORD V_0_R64b_0, [.Lb]
PIM_8B_LOAD_QWORD V_0_R64b_0, [.Lc]
.Lc: PIM_8B_LOAD_QWORD V_0_R64b_0, [.Lc]
END
same_code numeric.s named.s

refuses "in.s:3:32: error: no label '1:' follows '1f'" <<'END'
jmp 1f
1: nop
PIM_8B_LOAD_QWORD V_0_R64b_0, [1f]
END
refuses 'in.s:2:' <<<$'nop\nPIM_8B_LOAD_QWORD V_0_R64b_0, [7b]'

# A name like a register's is a symbol in AT&T syntax, and the register in Intel's.
echo 'PIM_8B_LOAD_QWORD rbx(%rax), %V_0_R64b_0' | pim-as
nm a.out | grep -q 'U rbx'
echo 'rbx: PIM_8B_LOAD_QWORD V_0_R64b_0, [rax+rbx]' >label.s
echo 'PIM_8B_LOAD_QWORD (%rax,%rbx), %V_0_R64b_0' >register.s
same_code label.s register.s
