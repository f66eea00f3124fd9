#!/bin/bash
# The count is what the processor finds by single steps, and at every step through
# probed code an unwinder finds its way out.
# shellcheck source=testsuite/probe/lib.sh
. "$(dirname "$0")/lib.sh"

compile main <<'EOF'
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <unwind.h>
#include <x86intrin.h>
unsigned long varied(int seed);
extern const char __start_subject[], __stop_subject[];
static long steps, lost, unwinds;
static void *outermost;
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found)
{
    *(int *)found |= _Unwind_GetIP(context) == (_Unwind_Ptr)outermost;
    return _URC_NO_REASON;
}
static void step(int number, siginfo_t *info, void *state)
{
    static const char *last;
    const char *at = (const char *)((ucontext_t *)state)->uc_mcontext.gregs[REG_RIP];
    const int is_inside = at >= __start_subject && at < __stop_subject;
    steps += is_inside && at != last; /* rep traps for each element */
    last = at;
    if (unwinds > 0) {
        int found = 0;
        _Unwind_Backtrace(visit, &found);
        lost += !found;
        if (--unwinds == 0)
            ((ucontext_t *)state)->uc_mcontext.gregs[REG_EFL] &= ~0x100;
    }
}
static __attribute__((noinline)) void trace(void)
{
    outermost = __builtin_return_address(0);
    __asm__ volatile("pushf; .cfi_adjust_cfa_offset 8; orl $0x100, (%rsp);"
                     "popf; .cfi_adjust_cfa_offset -8");
    varied(1);
    __writeeflags(__readeflags() & ~0x100);
}
int main(int argc, char **argv)
{
    if (argc == 1)
        return !varied(1);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
    unwinds = *argv[1] == 'u' ? 3000 : 0;
    trace();
    printf("%ld\n", *argv[1] == 'u' ? lost : steps);
}
EOF

for compiler in "gcc -O2 -fcf-protection -fno-reorder-blocks-and-partition" "clang -Os -fno-integrated-as"; do
    command -v "${compiler%% *}" >/dev/null || continue
    # Padding is not counted, and all the code must be in one section to be found.
    $compiler -fPIE -S "$sources/varied.c" -o - |
        sed -E '/^\s*\.p2align\s+4(,,|, 0x90)/d; /^\s*\.p2align 3$/d
                s/^\s*(\.text|\.section\s+\.text\.[a-z]+.*)$/.section subject,"ax"/' >varied.s
    as varied.s -o native.o
    cc main.o native.o -lm -o native
    pim-as --profile varied.s -o probed.o
    pim-ld main.o probed.o -lm -Wl,-z,now -o probed
    equal "$(counts .host.instructions ./probed)" "$(./native count)"
    equal "$(./probed unwind)" 0
done
