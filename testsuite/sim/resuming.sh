#!/bin/bash
# After neighbouring instructions the program goes on in the right place: however many
# such groups it has, and wherever a signal comes. An unwinder finds its way out of the
# simulator at every step.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/lib.sh"

# groups NAME COUNT: a function that returns 1 + 2 + ... + COUNT.
groups() {
    echo ".globl $1; $1: .cfi_startproc; xor eax, eax"
    for ((i = 1; i <= $2; i++)); do
        echo "mov ecx, $i
              PIM_256B_BROADCAST_DWORD V_0_R2048b_0, ecx
              PIM_256B_EXTRACT_DWORD edx, V_0_R2048b_0, 0
              add eax, edx"
    done
    echo 'ret; .cfi_endproc'
}
{ groups stepped 3; groups in_handler 2; groups many 1000; } | assemble groups

compile main <<'EOF'
#include <assert.h>
#include <signal.h>
#include <stddef.h>
#include <unwind.h>
int stepped(void), in_handler(void), many(void);
static void *outermost;
static volatile int steps;
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found)
{
    *(int *)found |= _Unwind_GetIP(context) == (_Unwind_Ptr)outermost;
    return _URC_NO_REASON;
}
static void step(int number, siginfo_t *info, void *state)
{
    const greg_t at = ((ucontext_t *)state)->uc_mcontext.gregs[REG_RIP];
    int found = at >= (greg_t)stepped && at < (greg_t)in_handler; /* not the simulator's code */
    if (!found)
        _Unwind_Backtrace(visit, &found);
    assert(found && in_handler() == 3);
    steps++;
}
static __attribute__((noinline)) void trace(void)
{
    outermost = __builtin_return_address(0);
    __asm__ volatile("pushf; .cfi_adjust_cfa_offset 8; orl $0x100, (%rsp);"
                     "popf; .cfi_adjust_cfa_offset -8");
    assert(stepped() == 6);
    __asm__ volatile("pushf; .cfi_adjust_cfa_offset 8; andl $~0x100, (%rsp);"
                     "popf; .cfi_adjust_cfa_offset -8");
}
int main(void)
{
    assert(stepped() == 6 && in_handler() == 3);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
    trace();
    assert(steps > 100);
    assert(many() == 500500 && many() == 500500);
}
EOF
pim-ld main.o groups.o -Wl,-z,now -o program
exits 0 ./program
