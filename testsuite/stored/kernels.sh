#!/bin/bash
# A release's device objects list and link, and its images list and run.
# shellcheck source=testsuite/stored/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    pim-as --isa=lanes.isa device.s -o today.o
    rm lanes.isa
    pim-ld launcher.o device.o -o linked
    pim-ld launcher.o today.o -o mixed
    for program in launcher linked mixed; do
        equal "$(./$program)" '50 55 60 65'
    done
    exits 0 pim-sim --json=today.json ./launcher
    equal "$(cat out)" '50 55 60 65'
    equal "$(json today.json '.launched.kernels[0] | "\(.name) \(.bundles)"')" 'halve 5'

    for file in device.o launcher; do
        exits 0 pim-objdump --disassemble=halve $file
        contains out 'la s0.r1, values'
        contains out 'mean s0.v0, s0.v0, s0.r0 || repeat 4 || jump'
    done
}
for_each_release device.o check
