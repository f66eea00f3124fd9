#!/bin/bash
# A release's objects list as their source, and link, alone or with objects of today.
# shellcheck source=testsuite/stored/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    pim-as --isa=mine.isa --isa=hmc --isa=aim kernels.s -o today.o
    rm mine.isa
    exits 0 pim-objdump -d kernels.o
    equal "$(cat err)" ''
    equal "$(pim_lines out)" "$(pim_lines kernels.s)"

    for kernels in kernels.o today.o; do
        pim-ld main.o $kernels -o linked
        equal "$(./linked)" "$program_output"
    done
}
for_each_release kernels.o check
