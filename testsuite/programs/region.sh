#!/bin/bash
# --region is hidden from a program that blocks signals, walks its stack or moves it to a thread.
# shellcheck source=testsuite/programs/lib.sh
. "$(dirname "$0")/lib.sh"

build <<'END'
#include <ucontext.h>
#include <unwind.h>
static void blocked(void)
{
    sigset_t all;
    sigfillset(&all);
    signal(SIGTRAP, SIG_IGN);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_join(start(tick), NULL);
}

int main(int argc, char **argv);
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *depth)
{
    assert(++*(int *)depth < 20);
    stop |= _Unwind_GetRegionStart(frame) == (_Unwind_Ptr)main;
    return _URC_NO_REASON;
}
static void walk(void) { _Unwind_Backtrace(visit, &(int){0}); }
static void backtrace(void) { inside = walk; work(); assert(stop); }

static ucontext_t scheduler, coroutine;
static void yield(void) { swapcontext(&coroutine, &scheduler); }
static void *resume(void *unused) { swapcontext(&scheduler, &coroutine); return NULL; }
static void body(void) { tick(NULL); }
static void migrate(void)
{
    char stack[1 << 16];
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &scheduler;
    makecontext(&coroutine, body, 0);
    inside = yield;
    resume(NULL);
    pthread_join(start(resume), NULL);
    assert(ticks == 1);
}

int main(int argc, char **argv) { CASE(blocked); CASE(backtrace); CASE(migrate); }
END
for name in blocked backtrace migrate; do
    alike $name --region=work
done

# Each start must move in its own way. Those after the first three leave no room for a jump.
make_kernels
assemble starts <<'END'
	.globl branches, calls, data, loops, tiny
branches: test edi, edi; jz 1f; lea eax, [rip+7+1f]; lea edx, [rip+1f]; sub eax, edx; ret
1:	mov eax, 3; ret
calls:	push rbx; call 1b; pop rbx; add eax, 4; ret
data:	push rbx; mov eax, [rip+seven]; pop rbx; ret
loops:	xor eax, eax
1:	inc eax; cmp eax, 7; jne 1b; ret
tiny:	push 7; pop rax; ret
after:	ud2
	.data
seven:	.long 7
END
compile starts-main <<'END'
#include "kernels.h"
int branches(int), calls(void), data(void), loops(void), tiny(void);
int main(int argc, char **argv)
{
    if (strcmp(argv[1], "loops") && strcmp(argv[1], "tiny"))
        signal(SIGTRAP, SIG_IGN);
    assert(branches(0) == 3 && branches(1) == 7 && calls() == 7 && data() == 7);
    assert(loops() == 7 && tiny() == 7 && hold(1, 0) == 2);
}
END
pim-ld starts-main.o starts.o kernels.o -o starts
for name in branches:2 calls:1 data:1 loops:1 tiny:1; do
    equal "$(counts .region.calls --region="${name%:*}" ./starts "${name%:*}")" "${name#*:}"
done
