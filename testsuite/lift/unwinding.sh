#!/bin/bash
# The stack can be unwound from every host instruction that pim-opt writes.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >loop.c <<'END'
long loop(int *a, long n) { long s = 0; for (long i = 0; i < n; i++) s += a[i]++; return s; }
END

cat >main.c <<'END'
#define _GNU_SOURCE
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

long loop(int *a, long n);
extern char __start_kernel[], __stop_kernel[];
static void *caller;
static int data[64], steps, lost;

static void on_step(int signal, siginfo_t *info, void *context) {
    char *at = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (at < __start_kernel || at >= __stop_kernel) return;
    /* The call in the middle of an issue site is pim-as's, and has no rule of its own. */
    if (at[0] == '\xff' && at[1] == '\x15') return;
    void *frames[16];
    int count = backtrace(frames, 16), found = 0;
    while (count--) found |= frames[count] == caller;
    steps++;
    lost += !found;
}

__attribute__((noinline)) static void trace(long n) {
    caller = __builtin_return_address(0);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | 0x100);
    loop(data, n);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~0x100);
}

int main(void) {
    backtrace(&caller, 1);
    loop(data, 64);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    trace(2);
    trace(64);
    printf("%s, %d lost\n", steps > 40 ? "stepped" : "too few steps", lost);
}
END
cc -c main.c

for frame in -fomit-frame-pointer "-fno-omit-frame-pointer -O0"; do
    read -ra flags <<<"$frame"
    cc -O1 "${flags[@]}" -S loop.c
    sed -i 's/^\t\.text$/\t.section kernel,"ax"/' loop.s
    pim-opt --offload=always loop.s -o lifted.s
    contains lifted.s PIM_
    pim-as lifted.s -o lifted.o
    pim-ld main.o lifted.o -o traced
    equal "$(./traced)" "stepped, 0 lost"
done
