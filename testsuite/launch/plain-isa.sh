#!/bin/bash
# A launched ISA with one instruction to a word and no slots needs only its table.
# shellcheck source=testsuite/launch/lib.sh
. "$(dirname "$0")/lib.sh"

cat >plain.isa <<'END'
isa plain  revision=1  word=48  model=launched  elf=0xa3ff  "One instruction to a word"
field op  7:0
type gpr       register  "r{index}"  count=24
type small     integer   signed
type distance  integer   signed  scale=6  relocation=1  pc-relative
operand d       gpr       12:8   writes
operand s       gpr       12:8   reads
operand a       gpr       17:13  reads
operand base    gpr       17:13  reads  role=base
operand b       gpr       22:18  reads
operand imm     small     47:32
operand offset  small     47:32  role=offset
operand target  distance  47:32
format rrr    "{d}, {a}, {b}"          bits=op,d,a,b          zero=47:23
format rri    "{d}, {a}, {imm}"        bits=op,d,a,imm        zero=31:18
format store  "{s}, {offset}({base})"  bits=op,s,base,offset  zero=31:18
format test   "{a}, {target}"          bits=op,a,target       zero=12:8,31:18
format none   ""                       bits=op                zero=47:8
mul   rrr    op=1  unit=none    lanes=u32  { d = a * b }
addi  rri    op=2  unit=none    lanes=i32  { d = a + imm }
sd    store  op=3  unit=memory  lanes=u64  memory=store  run=amc_store
bnz   test   op=4  unit=none    lanes=u32  flow=branch  { TAKEN = a != 0 }
stop  none   op=5  unit=none    flow=halt  run=amc_nothing
END
make_try
device factorial --isa=plain.isa <<'END'
	.globl factorial
factorial:
	addi r2, r2, 1
1:	mul r2, r2, r1
	addi r1, r1, -1
	bnz r1, 1b
	addi r1, r1, -1
	sd r2, 0(r0)
	sd r1, 8(r0)
	sd r22, 16(r0)
	stop
END
pim-ld try.o factorial.o -o try
every_way 0 ./try factorial 5 1 13
equal "$(cat out)" "$((6227020800 % (1 << 32))) -1 1 0"
