#!/bin/bash
# A user's launched ISA, with no slots and a word of six bytes, needs only its description.
# shellcheck source=testsuite/as/device/lib.sh
. "$(dirname "$0")/lib.sh"

cat >small.isa <<'END'
isa small  revision=3  word=48  model=launched  elf=0x1234  "One instruction to a word"
field major 47:40
type gpr      register  "r{index}"  count=24
type offset   integer   signed  relocation=2
type pointer  integer   unsigned  relocation=5  data=4
operand d     gpr     39:35  writes
operand a     gpr     34:30  reads
operand disp  offset  29:0
format load  "{d}, {disp}({a})"  bits=major,d,a,disp
lw  load  major=2  unit=memory  run=small_load
END
cat >k.s <<'END'
.irp n, 1, 2
lw r(\n), 4*\n(r3)
.endr
lw r1, x(r(1+1))
.data
.long x+1
END
pim-as --isa=./small.isa -g k.s -o k.o
reads_quietly k.o
contains out '0x1234'
equal "$(relocations k.o)" 'c 1000002 x + 0
0 5 x + 1'
readelf -x .text k.o >words
contains words '040000c0 08020800 00c01002 00000080'
readelf -p .pim.isa k.o >description
contains description 'pim-isa 1 small.isa'

refuses "'in.s' could be for amc or for small" --isa=amc --isa=./small.isa <k.s
{ echo .ISA Small; cat k.s; } >named.s
pim-as --isa=amc --isa=./small.isa named.s
refuses 'give its description with --isa=FILE' <named.s
sed -i 's/elf=0x1234//' small.isa
refuses 'lacks elf=NUMBER' --isa=./small.isa <k.s

# The directive also says that a file is the host's.
printf '%s\n' '.isa rvu' 'PIM_8B_BROADCAST_QWORD V_0_R64b_0, 1' >issued.s
constants plain.s 1
same_code issued.s plain.s --isa=amc
