#!/bin/bash
# An option or a mark in the source keeps a function on the host.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

{
    cat add.c
    sed 's/void add/void named/;s/] + c/] - c/' add.c
    sed 's/void add/void marked/;s/^{/{ __asm__("# pim-opt: exclude");/' add.c
} >three.c
check() {
    "$PIM_CC" -O3 -S three.c -o stock.s
    exits 0 pim-cc -O3 --pim-offload=always --pim-exclude=named -S three.c
    body add three.s >lifted
    contains lifted PIM_
    equal "$(body named three.s)" "$(body named stock.s)"
    equal "$(body marked three.s)" "$(body marked stock.s)"
}
under_each_compiler check
