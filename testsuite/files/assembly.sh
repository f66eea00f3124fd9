#!/bin/bash
# However assembly is saved, the object is the same, with its line table.
# shellcheck source=testsuite/files/lib.sh
. "$(dirname "$0")/lib.sh"

assemble() {
    pim-as -g in.s -o in.o && cat in.o
}
include() {
    pim-as -g -I . outer.s -o in.o && cat in.o
}
list() {
    pim-as -g in.s -o in.o && pim-objdump -S in.o | sed 's/note.*\|größe.*//' | tr -d ' \t'
}
printf '.macro take name\n.include "in.s"\n.endm\ntake\n' >outer.s

cat >clean <<'END'
# note
.intel_syntax noprefix
.macro twice r
  pim_8b_load_qword v_0_r64b_\r, [rdi+8] # note
.endm
Start: mov eax, 1 /* note
  note */ twice 1
  pim_8b_store_qword [Start-8], v_0_r64b_1
  ret
END
upper='s/pim_[a-z0-9_]*\|v_0_r64b\|rdi\|mov eax\|ret\|\.macro\|\.endm\|twice\|\.intel_syntax/\U&/g'
takes_every_form in.s assemble Start- "$upper"
takes_every_form in.s include Start-
reads_alike in.s list

cat >clean <<'END'
# note
Start: movl $1, %eax # note
  pim_8b_load_qword Start-8(%rdi), %v_0_r64b_0
  ret
END
takes_every_form in.s assemble Start- 's/pim_[a-z0-9_]*\|%[a-z0-9_]*\|movl\|ret/\U&/g'

cat >clean <<'END'
# note
.isa amc
Start: repeat 16 || ld s0.v1, [s0.r1], -8 || # note
  fma s1.v2, s1.v3, s0.v13[9], s1.v2
  jump Start
  halt
END
takes_every_form in.s assemble 8 's/repeat\|ld\|fma\|halt\|jump\|\.isa\|s[01]\.[rv]/\U&/g'

# Names and strings may hold any letters, and strings anything.
printf '%s\n' 'größe: voilà: 行列: می‌رود: .ascii "“−”"' >in.s
pim-as in.s -o in.o
as in.s -o stock.o
cmp in.o stock.o
