#!/bin/bash
# Every kind of link runs silently by itself, and gives the same figures.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
compile main <<'EOF'
#include "kernels.h"
_Alignas(8192) int a[64], b[64] = {[63] = 40}, c[64] = {[63] = 2};
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((constructor(1))) static void before_the_simulator_starts(void) { add(a, b, c); }
int main(void) { printf("%d\n", a[63]); }
EOF
for kind in -pie -no-pie -static; do
    pim-ld $kind main.o kernels.o -o prog
    exits 0 ./prog
    equal "$(cat out err)" 42
    equal "$(counts '[.pim.instructions, .pim.bytes_read, .functions[0].name]' ./prog)" '[4,512,"add"]'
done
strip prog
equal "$(counts '[.functions[] | .name, .pim_instructions]' ./prog)" '["??",4]'
