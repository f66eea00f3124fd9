#!/bin/bash
# A fault, or the limit, ends a job with a message that says where the lane was.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

make_try
device bad <<'END'
	.globl reads, scatters, divides, returns, spins, runs_on
reads:	repeat 2
	ld s0.v0, [s0.r1], s0.r2 || repeat 32 || halt
scatters:
	mov s0.v0[5], s0.r1
	repeat 2
	st s0.v1, [s0.r2, s0.v0] || repeat 32 || halt
divides:
	sub s0.r2, s0.r29, 2
	repeat 2
	div s0.r3, s0.r1, s0.r2
	repeat 32 || halt
returns:
	ret s0.r1
spins:	repeat 2
1:	loop s0.r1, 1b
	halt
runs_on:
	repeat 2
END
pim-ld try.o bad.o -o try

says() {
    every_way 1 ./try "${@:2}"
    contains out "$1"
}

says "kernel 'reads', lane 4, at reads+0x40 (bad.s:3): cannot read address 0x1008" reads 4 1 0x1008 8
says "cannot read address 0x4000000000000000" reads 0 1 0x4000000000000000 8
says "(bad.s:7): cannot write address 0x1000" scatters 0 1 1 0x1000
says "lane 10, at divides+0x80 (bad.s:11): integer division by zero" divides 8 4 1
says "cannot go to code address 0x41, where no instruction starts" returns 0 1 65
says "cannot go to code address 0x100000000" returns 0 1 0x100000000
says "ran past the end of the code" runs_on 0 1

# Two lanes of 1 + 499 + 1 words.
PIM_LAUNCH_LIMIT=1002 exits 0 ./try spins 0 2 499
PIM_LAUNCH_LIMIT=1001 exits 1 ./try spins 0 2 499
PIM_LAUNCH_LIMIT=0 exits 0 ./try spins 0 2 499
PIM_LAUNCH_LIMIT=100 exits 1 ./try spins 3 1 499
contains out "lane 3, at spins+0x40 (bad.s:16): still running at the limit of 100 instructions"
contains out "raise it with PIM_LAUNCH_LIMIT=N"
PIM_LAUNCH_LIMIT=1e9 exits 1 ./try spins 0 1 1
contains out "PIM_LAUNCH_LIMIT is '1e9', not a number"
exits 1 pim-sim --set=lane.limit=100 ./try spins 0 1 499
contains out "raise it with --set=lane.limit=N"
