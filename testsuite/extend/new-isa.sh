#!/bin/bash
# A description that extends nothing assembles, disassembles, runs and is timed.
# shellcheck source=testsuite/extend/lib.sh
. "$(dirname "$0")/lib.sh"

cat >toy.isa <<'END'
isa toy  revision=1  word=104
mnemonic "toy.{name}{bytes}"
field op     6:0
field bytes  7  values=64,256
type vreg     vector "v{vault}_{index}"  vault=5  index=3
type address  host-memory
operand d   vreg     15:8    writes
operand v   vreg     15:8    reads
operand a   vreg     23:16   reads
operand m   address  103:24  reads
operand md  address  103:24  writes
format rr     "{d}, {a}"   bits=op,bytes,d,a   zero=103:24
format load   "{d}, {m}"   bits=op,bytes,d,m   zero=23:16
format store  "{md}, {v}"  bits=op,bytes,md,v  zero=23:16
ld     load   op=1  lanes=u32  unit=memory   run=rvu_load
st     store  op=2  lanes=u32  unit=memory   run=rvu_store
upper  rr     op=3  lanes=u8   unit=int_alu  { d = a >= 'a' && a <= 'z' ? a - 32 : a }
END
assemble shout --isa=toy.isa <<'END'
	.globl shout
shout:	toy.ld64 v0_0, [rdi]
	toy.upper64 v0_1, v0_0
	toy.st64 [rdi], v0_1
	ret
END
compile main <<<'#include <stdio.h>
    void shout(char *);
    int main(void) { char text[64] = "In memory!"; shout(text); puts(text); }'
pim-ld main.o shout.o -o prog
rm toy.isa

equal "$(./prog)" 'IN MEMORY!'
equal "$(counts '[.pim.instructions, .pim.bytes_read, .time_ns > 0]' ./prog)" '[3,64,true]'
pim-objdump --disassemble=shout prog >listing
contains listing 'toy.upper64 v0_1, v0_0'
exits 125 pim-sim --set=vpu.registers=1 ./prog
contains err 'shout.s:3: error:'
