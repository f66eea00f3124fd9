#!/bin/bash
# A wrong use of <pim/rvu.h> is an error, never other code.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"
need_program gcc

refuses() {
    printf '#include <pim/rvu.h>\nvoid g(void); void f(int *p, int n) {\n%s; }\n' "$2" >f.c
    PIM_CC=gcc rejects "$1" pim-cc -c f.c
    absent f.o
}

refuses 'invalid operands' 'rvu_broadcast_immediate32(256, 0, 1.5f)'
refuses 'impossible constraint' 'rvu_load32(256, n, p)'
refuses 'not a function' 'rvu_load32(256, 0, p, n, n)'
refuses 'f.c:3' 'rvu_load32(100, 0, p)'
refuses 'out of range' 'rvu_broadcast_immediate32(256, 0, 1LL << 32)'
refuses 'call' 'rvu_load32(256, 0, p); g(); rvu_store32(256, p, 0)'
