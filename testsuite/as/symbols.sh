#!/bin/bash
# Symbols are reached in ways that suit any kind of program or library.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

cat >in.s <<'END'
.globl main, exported
main:
PIM_8B_LOAD_QWORD V_0_R64b_0, [rax+external+16384]
PIM_8B_LOAD_QWORD V_0_R64b_0, [rax+exported-8]
PIM_8B_LOAD_QWORD V_0_R64b_0, [rip+local+16384]
PIM_8B_LOAD_QWORD V_0_R64b_0, ["odd; name"+4]
PIM_8B_LOAD_QWORD V_0_R64b_0, [.Lconstant]
xor eax, eax
ret
.data
exported: .quad 0
local: .quad 0
"odd; name": .quad 0
.section .rodata.cst8,"aM",@progbits,8
.quad 1
.Lconstant: .quad 2
END
pim-as in.s -o in.o
objdump -r -j .pim.text in.o | sed -n 's/.*R_X86_64_//p' | tr -s ' ' >got
diff - got <<'END'
GOTPCREL external
GOTPCREL exported
PC32 local
PC32 odd; name
PC32 .rodata.cst8+0x0000000000000008
END

entry_stub
echo 'long external;' >data.c
for kind in -shared -pie -no-pie -static; do
    cc $kind -fPIC -Wl,--fatal-warnings,-z,text in.o stub.o data.c -o linked
done

echo 'PIM_8B_LOAD_QWORD V_0_R64b_0, fs:[rax+mine@tpoff+8]' | pim-as
objdump -r a.out | grep -q 'R_X86_64_TPOFF32 *mine$'
readelf -s a.out | grep -q 'TLS.* mine$'
echo 'PIM_8B_LOAD_QWORD %fs:mine@tpoff+N-2(%rax), %V_0_R64b_0; N = 10' | pim-as -o att.o
equal "$(contents att.o)" "$(contents a.out)"
refuses 'needs @tpoff' <<'END'
PIM_8B_LOAD_QWORD V_0_R64b_0, [mine]
.section .tbss,"awT",@nobits
mine: .quad 0
END
