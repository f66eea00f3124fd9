/* SPDX-License-Identifier: MIT */
/* Library calls are known by name, and charged by their arguments. */

#include "config.h"

#include "sim/runtime/routine.h"

#include "sim/runtime/host.h"
#include "sim/runtime/kernel.h"
#include "sim/runtime/layout.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A name in libm stands for its float form too. */
static const struct routine routines[] = {
    {ROUTINE_COPY, .names = "memcpy memmove mempcpy __memcpy_chk __memmove_chk __mempcpy_chk"},
    {ROUTINE_FILL, .names = "memset __memset_chk"},
    {ROUTINE_CLEAR, .names = "bzero explicit_bzero"},
    {ROUTINE_LAUNCH, .names = "pim_launch pim_wait pim_poll pim_run"},
    {ROUTINE_MATH, CORE_SQRT,
     "sqrt floor ceil trunc round rint nearbyint lrint lround fabs fmin fmax fma copysign"},
    {ROUTINE_MATH, CORE_EXP, "exp exp2 exp10 expm1 sinh cosh tanh erf erfc"},
    {ROUTINE_MATH, CORE_LOG, "log log2 log10 log1p"},
    {ROUTINE_MATH, CORE_POW, "pow cbrt hypot fmod"},
    {ROUTINE_MATH, CORE_TRIG, "sin cos tan sincos asin acos atan atan2"},
    {ROUTINE_LAST,
     .names = "_exit _Exit quick_exit execl execle execlp execv execve execvp execvpe fexecve"},
    {ROUTINE_SYSTEM_CALL, .names = "syscall"}};

static bool is_called(const struct routine *routine, const char *name)
{
    for (const char *at = routine->names; *at; at += *at == ' ') {
        const size_t length = strcspn(at, " ");
        if (strncmp(name, at, length) == 0 &&
            (!name[length] || (routine->kind == ROUTINE_MATH && strcmp(name + length, "f") == 0)))
            return true;
        at += length;
    }
    return false;
}

const struct routine *pimsim_find_routine(const char *name)
{
    for (size_t i = 0; *name && i < sizeof routines / sizeof *routines; i++)
        if (is_called(&routines[i], name))
            return &routines[i];
    return NULL;
}

/* A length gone wrong crashes the program at once, but would keep the model busy for years.
   A sound one ends in mapped memory, which msync tells without touching it. */
static bool is_sound(uintptr_t start, uint64_t bytes)
{
    enum { ALWAYS_QUICK_BYTES = 1 << 28 };
    const uintptr_t page = start & -(uintptr_t)PAGE_BYTES;
    return bytes < ALWAYS_QUICK_BYTES ||
           (bytes < UINT64_C(1) << 47 && SYSCALL(msync, page, bytes, MS_ASYNC) == 0);
}

/* It goes in parts while lanes want their turns at the cube. */
static void move_bytes(struct core *core, bool copies, uintptr_t to, uintptr_t from, uint64_t bytes)
{
    enum { ABREAST_BYTES = 256 };
    if (!is_sound(to, bytes))
        return;
    for (uint64_t done = 0, part; done < bytes; done += part) {
        part = bytes - done;
        if (lanes_are_running())
            part = smaller(part, ABREAST_BYTES - (to + done) % ABREAST_BYTES);
        if (copies) {
            pimsim_core_copy_part(core, model_host_address(to + done),
                                  model_host_address(from + done), part, bytes);
        } else {
            pimsim_core_fill_part(core, model_host_address(to + done), part, bytes);
        }
        keep_lanes_abreast(pimsim_core_now(core));
    }
}

void pimsim_charge_routine(struct core *core, const struct routine *routine, const uint64_t *gprs)
{
    if (routine->kind == ROUTINE_MATH)
        pimsim_core_call(core, routine->math);
    else if (routine->kind != ROUTINE_LAUNCH)
        move_bytes(core, routine->kind == ROUTINE_COPY, gprs[HOST_RDI], gprs[HOST_RSI],
                   gprs[routine->kind == ROUTINE_CLEAR ? HOST_RSI : HOST_RDX]);
}

void pimsim_charge_string(struct core *core, bool copies, int step, const uint64_t *gprs)
{
    const uint64_t element = (uint64_t)abs(step), bytes = gprs[HOST_RCX] * element;
    const uint64_t below = step < 0 ? bytes - element : 0;
    move_bytes(core, copies, gprs[HOST_RDI] - below, gprs[HOST_RSI] - below, bytes);
}

bool pimsim_is_last_system_call(uint64_t number)
{
    return number == SYS_exit || number == SYS_exit_group || number == SYS_execve ||
           number == SYS_execveat;
}
