#!/bin/bash
# readelf reads the examples' device objects, their archive and a program without a warning.
# shellcheck source=testsuite/examples/lib.sh
. "$(dirname "$0")/lib.sh"

quietly_read() {
    local options
    for options in -aW -w; do
        exits 0 readelf $options "$1"
        equal "$(cat err)" ""
        ! grep -i 'warning\|error\|corrupt' out || fail "readelf $options $1 complains"
    done
}

pim-opt --isa=amc "$amc/horner.s" -o horner.s
for source in "$amc"/{daxpy,dgemm,curve}.s horner.s; do
    name=$(basename "$source" .s)
    pim-as --isa=amc "$source" -o plain.o
    quietly_read plain.o
    pim-as --isa=amc -g "$source" -o "$name.o"
    quietly_read "$name.o"
    readelf -sW "$name.o" >symbols
    grep -q "FUNC *GLOBAL .* $name\$" symbols || fail "$name.o lacks its function"
done

ar rcs libhorner.a horner.o
quietly_read libhorner.a
build curve libhorner.a daxpy.o dgemm.o
quietly_read curve
