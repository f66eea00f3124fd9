#!/bin/bash
# pim-cc tells pim-opt which functions return nothing, and no others.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >kinds.c <<'END'
void declared(void);
void nothing(long n, float *a) { for (long i = 0; i < n; i++) a[i] += 1; }
float last(long n, float *a) { float x = 0; for (long i = 0; i < n; i++) a[i] = x = a[i] + 1; return x; }
void *pointer(void *p) { return p; }
void (*function(void))(void) { return declared; }
END
PIM_CC=gcc pim-cc -O2 -S --pim-offload=always --pim-dump=plan kinds.c 2>plans
equal "$(grep 'pim-opt: void' kinds.s)" "# pim-opt: void nothing"
equal "$(grep -o 'finishes\|leaves' plans | xargs)" "finishes leaves"
