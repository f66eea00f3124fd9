#!/bin/bash
# --check follows each element of a lane's registers.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"
make_try

cat >cases.s <<'EOF'
	.globl cases
	.type cases, @function
cases:	add s0.r8, s0.r1, s0.r29 || add s1.r8, s1.r0, s1.r30
	add s0.r9, s0.r2, 1 || mov s1.r9, s1.r31 #! never_written s0.r2 s1.r31
	iota s0.v0 || mov s1.v1, s0.v0 || repeat 8 #! never_written s0.v0
	repeat 8
	mov s0.v1, s0.v0 || repeat 8
	mov s0.v2, s0.v0 || repeat 9 #! partly_written s0.v0
	mov s0.r10, s0.v0[7]
	mov s0.r11, s0.v0[8] #! partly_written s0.v0
	cmplt s0.m0, s0.v0, 4 || repeat 8
	repeat 8
	mov s0.v3, s0.v0, s0.m0 || repeat 8
	repeat 8
	mov s0.v4, s0.v3, s0.m0 || repeat 8
	mov s0.v5, s0.v3 || repeat 4
	mov s0.v6, s0.v3 || repeat 5 #! partly_written s0.v3
	mov s0.v7, s0.v0, s0.m1 || repeat 8 #! never_written s0.m1
	mov s0.r12, s0.m0
	mov s0.v8, s0.v15 || repeat s0.r1
	loop s2.r20, 1f #! never_written s2.r20
1:	halt
EOF
pim-as -g --isa=amc cases.s -o cases.o
pim-ld try.o cases.o -o try
for how in --functional --no-progress; do
    exits 1 pim-sim --check $how --json=report.json ./try cases 2 3 0
    as_marked cases.s
done
contains err "cases.s:5: warning: s0.v0 is read, but was never written"
contains err "    in cases, on lane 2: iota s0.v0 || mov s1.v1, s0.v0 || repeat 8"
