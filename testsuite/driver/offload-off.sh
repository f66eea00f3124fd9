#!/bin/bash
# --pim-offload=off gives the stock compiler's object, byte for byte.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

check() {
    local level
    for level in -g0 -g; do
        "$PIM_CC" -O3 $level -c add.c -o stock.o
        pim-cc -O3 $level --pim-offload=off -c add.c
        cmp stock.o add.o
    done
    pim-cc -O3 --pim-offload=off --pim-profile main.c add.c -o probed
    pim-sim --report=/dev/null --json=run.json ./probed
    json run.json '.host.modelled and .host.instructions > 1000 and .pim.instructions == 0'
}
under_each_compiler check
