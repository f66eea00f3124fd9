#!/bin/bash
# gdb shows the registers of the selected thread, and of the selected frame under a signal handler.
# shellcheck source=testsuite/debug/lib.sh disable=SC2016
. "$(dirname "$0")/lib.sh"

need_gdb
make_kernels
compile main -g -O0 <<'EOF'
#include "kernels.h"
#include <pthread.h>
static void outer(int number) { hold(30, SIGUSR2); }
static void inner(int number) { hold(40, 0); }
static void *second(void *unused) { hold(20, SIGUSR1); return NULL; }
int main(void)
{
    signal(SIGUSR1, outer);
    signal(SIGUSR2, inner);
    hold(10, 0);
    pthread_t thread;
    pthread_create(&thread, NULL, second, NULL);
    return pthread_join(thread, NULL);
}
EOF
pim-ld main.o kernels.o -o prog
debug ./prog <<'EOF'
handle SIGUSR1 SIGUSR2 nostop noprint
break inner
run
pim print V_0_R32b_0
break kernels.s:11 if $_pim("V_0_R32b_0", "i32")[0] == 40
continue
pim print V_0_R32b_0
frame function outer
pim print V_0_R32b_0
frame function second
pim print V_0_R32b_0
thread 1
pim print V_0_R32b_0[0] + 0
print $_pim("V_0_R32b_1", "i32")
EOF
shows 'has not run a PIM instruction yet' '= \{40\}' '= \{30\}' '= \{20\}' 'Usage: pim print' '= \{10\}'
