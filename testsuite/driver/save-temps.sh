#!/bin/bash
# -save-temps keeps each stage beside the output; without it nothing is left.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    mkdir objects temporary
    TMPDIR=$PWD/temporary pim-cc "${lifting[@]}" -c add.c -o objects/add.o
    equal "$(find objects temporary -mindepth 1)" objects/add.o
    pim-cc "${lifting[@]}" -save-temps=obj -c add.c -o objects/add.o
    contains objects/add.i "void add"
    lacks objects/add.s PIM_
    contains objects/add.pim.s PIM_
    mkdir other
    cp main.c other/add.c
    pim-cc "${lifting[@]}" -save-temps -I. add.c other/add.c -o program
    adds_on_pim ./program
}
under_each_compiler check
