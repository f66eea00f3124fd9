#!/bin/bash
# gdb breaks in a launched kernel, steps a lane, and shows its registers and its faults.
# shellcheck source=testsuite/debug/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

need_gdb
make_try
cat >lanes.s <<'EOF'
	.globl counts, strays
	.type counts, @function
	.type strays, @function
counts:	iota s1.v2 || mov s0.r5, 3 || repeat 4
	repeat 8

1:	add s1.v2, s1.v2, s1.r29 || repeat 4
	repeat 8
	loop s0.r5, 1b
	halt
strays:	mov s0.r6, s0.r7
	st s0.r0, [s0.r1]
	halt
EOF
pim-as -g --isa=amc lanes.s -o lanes.o
pim-ld try.o lanes.o -o try

# The default machine has no lane 40.
under=(pim-sim --check --set=lane.count=64 --report=/dev/null)
debug --args ./try counts 40 3 <<'EOF'
pim break nowhere
pim break lanes.s:6 lane 42 if $_pim("s0.r5", "i64") == 2
run
pim print s1.v2[0]@4
pim step
pim print s1.v2[0]@4
pim disassemble
info pim registers
info pim lanes
backtrace
pim lane 41
pim print s0.r29
print $_pim("s0.r30", "u64", 40)
pim print s0.r32
pim lane 7
pim lane 42
pim step 100
continue
run strays 0 1 4096
continue
backtrace
continue
continue
EOF
shows 'no running kernel has code at nowhere' \
    '^Breakpoint 2, \[lane 42\] counts at .*lanes.s:7$' '^7\s1:\sadd' '= \{2, 3, 4, 5\}' \
    '^\[lane 42\] counts at .*lanes.s:8$' '= \{4, 5, 6, 7\}' '^=> 0xc0:\srepeat 8$' \
    '^s1.v2 +i64  \{4, 5, 6, 7, 0' '^s0.r5 +i64  2$' '^\* 42 +1 +running +counts at .*lanes.s:8' \
    '^#0 +counts \(lane=42, rank=2\) at .*lanes.s:8' '^#.* main ' \
    '^\[lane 41\]' '= 1$' '= 3$' 'A lane has no register s0.r32' 'Lane 7 has had no job' \
    '^The lane has halted' '^10\s+halt' 'exited normally' \
    '^pim-sim --check: s0.r7 holds no value' '^\[lane 0\] strays at .*lanes.s:11' \
    SIGSEGV '^12\s+st s0.r0' '^#0 +strays \(lane=0, rank=0\) at .*lanes.s:12' \
    '^The kernel failed: cannot write address 0x1000' 'exited with code 01'
