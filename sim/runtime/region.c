/* SPDX-License-Identifier: MIT */
/* Watches one function as a debugger would, so it needs no special build and no
   unwind tables, and tail calls count.

   A breakpoint replaces the function's first byte, and its first instruction runs
   from a copy. A thread's outermost call has its return address replaced by that of
   a second breakpoint. While any thread is in a call, the work of all is counted:
   a function may hand its loop to OpenMP's threads. */

#include "config.h"

#include "sim/runtime/region.h"

#include "sim/runtime/failure.h"
#include "sim/runtime/host.h"
#include "sim/runtime/image.h"
#include "sim/runtime/probe.h"
#include "sim/runtime/session.h"
#include "sim/runtime/system.h"
#include "sim/runtime/timing.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unwind.h>

enum { SEARCH_STEP = 1 << 20, SEARCH_STEPS = 1024 };

/* In region-return.S. */
extern const uint8_t pimsim_region_return[];
_Unwind_Reason_Code pimsim_region_personality(void);

static uint8_t *function;
static const uint8_t *first_instruction;
static unsigned threads_inside; /* under the timing's lock */

/* This thread's outermost call. */
THREAD_LOCAL uintptr_t pimsim_region_top = UINTPTR_MAX;
static THREAD_LOCAL const uint8_t **return_slot; /* NULL once an exception has taken it back */
static THREAD_LOCAL const uint8_t *return_address;

/* A page that a 32-bit distance from ADDRESS reaches. */
static uint8_t *map_near(uintptr_t address)
{
    for (uintptr_t i = 1; i <= SEARCH_STEPS && i * SEARCH_STEP < address; i++) {
        const uintptr_t wanted = (address & -(uintptr_t)PAGE_BYTES) - i * SEARCH_STEP;
        const long page = SYSCALL(mmap, wanted, PAGE_BYTES, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if (page > 0)
            return (uint8_t *)page;
    }
    pimsim_refuse(NULL, "--region finds no free address near the program");
}

static void protect(const void *address, int protection)
{
    const long result =
        SYSCALL(mprotect, (uintptr_t)address & -(uintptr_t)PAGE_BYTES, PAGE_BYTES, protection);
    if (result < 0)
        pimsim_refuse(NULL, "--region cannot set its breakpoint: %s", strerror((int)-result));
}

static const uint8_t *copy_first_instruction(const struct channel_region *region, uintptr_t base)
{
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    uint8_t *copy = map_near((uintptr_t)function), *end = copy + region->code_bytes;
    memcpy(copy, region->code, region->code_bytes);
    if (region->relative_at) {
        int32_t distance;
        memcpy(&distance, copy + region->relative_at, sizeof distance);
        if (__builtin_add_overflow(distance, function - copy, &distance))
            pimsim_refuse(NULL, "--region cannot move the function's first instruction");
        memcpy(copy + region->relative_at, &distance, sizeof distance);
    }
    const uintptr_t next = base + region->next;
    memcpy(end, jump_through_next_word, sizeof jump_through_next_word);
    memcpy(end + sizeof jump_through_next_word, &next, sizeof next);
    protect(copy, PROT_READ | PROT_EXEC);
    return copy;
}

void pimsim_arm_region(void)
{
    const struct channel_region *region = &pimsim_channel->region;
    struct stat program;
    if (!region->address || stat("/proc/self/exe", &program) != 0 ||
        program.st_dev != region->device || program.st_ino != region->inode)
        return;

    struct image image;
    pimsim_find_image((const void *)getauxval(AT_ENTRY), &image);
    function = (uint8_t *)(image.base + region->address);
    first_instruction = copy_first_instruction(region, image.base);
    protect(function, PROT_READ | PROT_WRITE | PROT_EXEC);
    *function = BREAKPOINT;
    protect(function, PROT_READ | PROT_EXEC);
}

bool pimsim_has_region(void)
{
    return function != NULL;
}

static void restore_return_address(void)
{
    if (return_slot && *return_slot == pimsim_region_return)
        *return_slot = return_address;
    return_slot = NULL;
}

void pimsim_leave_region(void)
{
    if (pimsim_region_top == UINTPTR_MAX)
        return;
    restore_return_address();
    pimsim_region_top = UINTPTR_MAX;
    if (--threads_inside == 0)
        pimsim_set_counted(false);
}

void pimsim_notice_longjmp(uintptr_t stack_pointer)
{
    if (stack_pointer > pimsim_region_top || (return_slot && *return_slot != pimsim_region_return))
        pimsim_leave_region();
}

static void enter(const uint8_t **slot)
{
    pimsim_notice_longjmp((uintptr_t)slot);
    if (pimsim_region_top != UINTPTR_MAX)
        return;
    pimsim_region_top = (uintptr_t)slot;
    return_slot = slot;
    return_address = *slot;
    *slot = pimsim_region_return;
    if (threads_inside++ == 0)
        pimsim_set_counted(true);
    __atomic_fetch_add(&pimsim_channel->region_calls, 1, __ATOMIC_RELAXED);
}

bool pimsim_region_trap(ucontext_t *state)
{
    greg_t *registers = state->uc_mcontext.gregs;
    const uint8_t *breakpoint = (const uint8_t *)registers[REG_RIP] - 1;
    const bool enters = function && breakpoint == function;
    if (!enters && breakpoint != pimsim_region_return)
        return false;
    registers[REG_RIP] = (greg_t)(enters ? first_instruction : return_address);
    if (!timing_lock())
        return true;
    pimsim_catch_up_all((uintptr_t)registers[REG_RSP]);
    if (enters)
        enter((const uint8_t **)registers[REG_RSP]);
    else
        pimsim_leave_region();
    timing_unlock();
    return true;
}

/* An exception is on its way out of the call, and needs the true return address. The call's
   destructors have yet to run; where the caller has probes, they will tell when it is over. */
_Unwind_Reason_Code pimsim_region_personality(void)
{
    restore_return_address();
    if (!fat_is_probe(return_address) && timing_lock()) {
        pimsim_catch_up_all(0);
        pimsim_leave_region();
        timing_unlock();
    }
    return _URC_CONTINUE_UNWIND;
}
