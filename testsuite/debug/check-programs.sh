#!/bin/bash
# Under --check each thread and handler has its own registers, and a place is reported once.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

make_kernels
assemble stale <<'EOF'
	.globl peek, wild
peek:	PIM_256B_EXTRACT_DWORD eax, V_0_R2048b_0, 0
	ret
wild:	PIM_256B_STORE_DWORD [rdi], V_5_R2048b_5
	ret
EOF
pim-ld -shared stale.o -o libstale.so
compile main <<'EOF'
#include "kernels.h"
#include <pthread.h>
#include <sys/wait.h>
int peek(void), wild(int *);
static int data[64];
static void adds(int number) { add(data, data, data); }
static void peeks(int number) { peek(); }
static void *holds(void *unused) { hold(1, SIGUSR1); return NULL; }
static void *looks(void *unused) { peek(); return NULL; }
int main(int argc, char **argv)
{
    pthread_t threads[4];
    signal(SIGUSR1, *argv[1] == 'h' ? peeks : adds);
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, holds, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    if (*argv[1] == 't') {
        pthread_create(threads, NULL, looks, NULL);
        pthread_join(*threads, NULL);
    }
    if (*argv[1] == 'f') {
        hold(1, 0);
        fork();
        peek();
        wait(NULL);
        return 7;
    }
    return *argv[1] == 'w' ? wild(NULL) : 0;
}
EOF
pim-ld main.o kernels.o -L. -lstale -Wl,-rpath,"$PWD" -o prog

# check STATUS HOW FINDINGS
check() {
    exits "$1" pim-sim --check --json=report.json ./prog "$2"
    equal "$(found)" "$3"
}

check 0 clean ""
equal "$(jq -c .findings report.json)" "[]"
check 1 handler "2 never_written V_0_R2048b_0"
check 1 thread "2 never_written V_0_R2048b_0"
check 7 fork "2 dead V_0_R2048b_0"
check 139 wild "4 never_written V_5_R2048b_5"
contains err "cannot write address 0x0"
