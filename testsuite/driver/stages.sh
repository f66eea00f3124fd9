#!/bin/bash
# -E, -S, -c and the link, with and without -o, for one file and several.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    equal "$(pim-cc -E -DX=1 add.c)" "$("$PIM_CC" -E -DX=1 add.c)"
    pim-cc "${lifting[@]}" -S add.c
    contains add.s PIM_
    pim-cc "${lifting[@]}" -S add.c -o - | cmp - add.s
    pim-cc "${lifting[@]}" -c add.c main.c
    pim-cc main.o add.o
    adds_on_pim ./a.out
    pim-cc main.o add.s -o from-assembly
    adds_on_pim ./from-assembly
    pim-cc "${lifting[@]}" -x c - -x none main.o -o from-input <add.c
    adds_on_pim ./from-input
    # A Makefile's $^ may bring a header.
    pim-cc "${lifting[@]}" main.c add.h add.o -o with-header
    adds_on_pim ./with-header
    absent add.h.gch
    pim-cc "${lifting[@]}" -S add.h add.c
    contains add.s PIM_
    rm add.h.gch
    pim-cc add.h -o add.h.gch
    rm add.h.gch
    exits 0 pim-cc -v -c main.c -o /dev/null
    contains err pim-opt
    contains err pim-as
}
under_each_compiler check
