#!/bin/bash
# --disassemble=SYM shows that function whole, with its own relocations only.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

cat >two.s <<'END'
.intel_syntax noprefix
.type first,@function
.type second,@function
.type third,@function
first:
    call early
    PIM_16B_LOAD_DWORD V_0_R128b_0, [early_data]
second:
    call late
inner:
    PIM_16B_LOAD_DWORD V_0_R128b_0, [late_data]
    jne inner
third:
    call early
END
pim-as two.s -o two.o
pim-objdump -r --disassemble=second two.o >listed
lacks listed early
contains listed $'R_X86_64_PLT32\tlate-0x4'
contains listed '<inner>'
grep -F .pim.text+0x listed >relocations
equal "$(cut -f5 relocations)" late_data
rejects "found no symbol 'fourth'" pim-objdump --disassemble=fourth two.o
rejects "found no section '.none'" pim-objdump -d -j .none two.o
