#!/bin/bash
# An instruction becomes an issue site, a record and a note, and the stack stays unexecutable.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

echo PIM_FENCE | pim-as
objdump -dr a.out >code
contains code 'lea    -0x80(%rsp),%rsp'
contains code 'call   *0x0(%rip)'
contains code 'R_X86_64_GOTPCREL	__pim_issue-0x4'
contains code 'nopl   0x0(%rax)'
contains code 'e: R_X86_64_PC32	.pim.text'
objcopy -O binary -j .pim.text a.out record
equal "$(od -An -v -tx1 record | tr -d ' \n')" "c42ed44109$(printf '%038d' 0)"

echo PIM_FENCE | pim-as --set=vpu.bytes=512
objcopy -O binary -j .note.pim a.out note
equal "$(od -An -v -tx4 note | xargs)" \
    '00000004 00000010 00000001 004d4950 00000001 00000001 00000200 00757672'

entry_stub
printf '.globl main\nmain: PIM_FENCE\nxor eax, eax\nret\n' | pim-as -o main.o
cc -Wl,--fatal-warnings main.o stub.o -o program
./program
equal "$(readelf -lW program | awk '/GNU_STACK/ { print $7 }')" RW

printf 'PIM_FENCE\n.section .note.GNU-stack,"x",@progbits\n' | pim-as
readelf -SW a.out | grep -q 'GNU-stack.* X '
