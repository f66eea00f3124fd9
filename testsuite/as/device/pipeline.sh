#!/bin/bash
# A read that is too early, or of the wrong slice, names both lines, in macros too.
# shellcheck source=testsuite/as/device/lib.sh
. "$(dirname "$0")/lib.sh"

cat >early.s <<'END'
.macro produce n
repeat 1 || fadd s0.r\n, s0.r2, s0.r3
.endm
.macro consume n
fmul s0.r4, s0.r3, s0.r\n
.endm
produce 1
repeat WAIT
consume 1
END
refuses 'in.s:5:20: error: fmul reads s0.r1 1 cycle before' --isa=amc --set latency.lane_fp=6 \
    --defsym WAIT=4 <early.s
contains err 'in.s:9:1: note: reached from here'
contains err 'in.s:2:13: note: fadd writes s0.r1 here'
contains err 'in.s:7:1: note: reached from here'
pim-as --isa=amc --set latency.lane_fp=6 --defsym WAIT=5 early.s
pim-as --isa=amc --set latency.lane_fp=5 --defsym WAIT=4 early.s

refuses 'in.s:3:12: error: add runs in slice 1, so it cannot read s0.r1' --isa=amc <<'END'
mov s0.r1, 5
repeat 8
add s1.r1, s0.r1, 1
END
contains err 'in.s:1:1: note:'

# The way back to the top of a loop counts, whether the linker or we fill the branch in.
for binding in .local .globl; do
    refuses 'in.s:2:17: error: fmul reads s0.r1' --isa=amc <<END
$binding top
top: fmul s0.r4,s0.r1,s0.r2
repeat 32
fadd s0.r1, s0.r2, s0.r3 || loop s1.r9, top
END
    contains err 'in.s:4:1: note:'
done

# Padding is run through, and takes its time.
printf '%s\n' 'fadd s0.r1, s0.r2, s0.r3' '.p2align ALIGN' 'fmul s0.r4, s0.r1, s0.r2' >padded.s
refuses 'in.s:3:13: error: fmul reads s0.r1' --isa=amc --defsym ALIGN=7 <padded.s
pim-as --isa=amc --defsym ALIGN=9 padded.s
