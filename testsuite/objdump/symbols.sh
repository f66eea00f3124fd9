#!/bin/bash
# Operands show their symbols, before and after any kind of link.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

cat >main.s <<'END'
.intel_syntax noprefix
.globl main, shared
main:
    PIM_16B_LOAD_DWORD V_0_R128b_0, [rax+shared+16384]
    PIM_16B_LOAD_DWORD V_0_R128b_0, [rax+rcx*4+own-8]
    PIM_16B_LOAD_DWORD V_0_R128b_0, [rip+stderr]
    PIM_16B_LOAD_DWORD V_0_R128b_0, fs:[mine@tpoff+4]
    ret
.data
.quad 0
shared: .zero 16
own: .zero 16
.section .tdata,"awT",@progbits
.balign 16
.quad 0
mine: .zero 20
END
pim-as main.s -o main.o
equal "$(pim_lines main.o)" "$(source_lines main.s)"
for linker in $(linkers); do
    for mode in -pie -no-pie; do
        pim-ld -fuse-ld="$linker" $mode main.o
        equal "$(pim_lines)" "$(source_lines main.s)"
    done
done

# A place with no symbol is shown as its link, and a comment tells where that leads.
address=$(nm a.out | sed -n 's/^0*\(.*\) d own$/\1/p')
strip -o stripped a.out
pim_lines stripped >listed
contains listed "@rel-8]  # $address"
grep @rel listed | pim-as - -o again.o
equal "$(pim-objdump -dw again.o | grep @rel | cut -f2)" \
    "$(pim-objdump -dw stripped | grep @rel | cut -f2)"
sed 's/own/.Lown/' main.s | pim-as - -o main.o
pim_lines main.o >listed
contains listed '[rax+rcx*4+0x0@rel]  # .data+0x10'
