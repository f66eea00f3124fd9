/* SPDX-License-Identifier: MIT */
/* Watches one function as a debugger would, so it needs no special build and no
   unwind tables, and tail calls count.

   A jump replaces the function's first instructions, which run from a copy. Where there is
   no room for one, a breakpoint does. A thread's outermost call has its return address
   replaced too. While any thread is in a call, the work of all is counted: a function may
   hand its loop to OpenMP's threads. */

#include "config.h"

#include "sim/runtime/region.h"

#include "sim/runtime/failure.h"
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

/* Shared with region-edges.S. */
extern const uint8_t pimsim_region_entry[];
extern const uint8_t pimsim_region_returns[REGION_RETURNS][REGION_RETURN_BYTES];
const uint8_t *pimsim_region_callers[REGION_RETURNS]; /* where each of those leads */
const uint8_t *pimsim_region_copy;
_Unwind_Reason_Code pimsim_region_personality(void);

static const uint8_t *breakpoint;
static unsigned threads_inside; /* under the timing's lock */

/* This thread's outermost call. */
THREAD_LOCAL uintptr_t pimsim_region_top = UINTPTR_MAX;
static THREAD_LOCAL const uint8_t **return_slot; /* NULL once an exception has taken it back */
static THREAD_LOCAL size_t caller;               /* its index in pimsim_region_callers */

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

static void protect(const void *address, size_t bytes, int protection)
{
    const uintptr_t offset = (uintptr_t)address % PAGE_BYTES;
    const long result = SYSCALL(mprotect, (uintptr_t)address - offset, offset + bytes, protection);
    if (result < 0)
        pimsim_refuse(NULL, "--region cannot change the program: %s", strerror((int)-result));
}

/* Returns its end. */
static uint8_t *write_far_jump(uint8_t *at, uintptr_t target)
{
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    return mempcpy(mempcpy(at, jump_through_next_word, sizeof jump_through_next_word), &target,
                   sizeof target);
}

static void add_to_distance(uint8_t *field, ptrdiff_t amount)
{
    int32_t distance;
    memcpy(&distance, field, sizeof distance);
    if (__builtin_add_overflow(distance, amount, &distance))
        pimsim_refuse(NULL, "--region cannot move the function's first instructions");
    memcpy(field, &distance, sizeof distance);
}

static void patch(const struct channel_region *region, uintptr_t base)
{
    uint8_t *function = (uint8_t *)(base + region->address), *copy = map_near((uintptr_t)function);
    memcpy(copy, region->code, region->code_bytes);
    for (size_t i = 0; i < region->code_bytes; i++)
        if (region->distances >> i & 1)
            add_to_distance(copy + i, function - copy);
    uint8_t *relay = write_far_jump(copy + region->code_bytes, base + region->next);
    write_far_jump(relay, (uintptr_t)pimsim_region_entry);
    protect(copy, PAGE_BYTES, PROT_READ | PROT_EXEC);
    pimsim_region_copy = copy;

    uint8_t jump[REGION_JUMP_BYTES] = {0xe9};
    add_to_distance(jump + 1, relay - (function + sizeof jump));
    const size_t bytes = region->takes_jump ? sizeof jump : 1;
    if (!region->takes_jump) {
        breakpoint = function;
        jump[0] = BREAKPOINT;
    }
    protect(function, bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(function, jump, bytes);
    protect(function, bytes, PROT_READ | PROT_EXEC);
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
    patch(region, image.base);
}

bool pimsim_has_breakpoint(void)
{
    return breakpoint != NULL;
}

bool pimsim_region_trap(ucontext_t *state)
{
    greg_t *next = &state->uc_mcontext.gregs[REG_RIP];
    if (!breakpoint || *next != (greg_t)(breakpoint + 1))
        return false;
    *next = (greg_t)pimsim_region_entry;
    return true;
}

static bool return_is_watched(void)
{
    return *return_slot == pimsim_region_returns[caller];
}

static void restore_return_address(void)
{
    if (return_slot && return_is_watched())
        *return_slot = pimsim_region_callers[caller];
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
    if (stack_pointer > pimsim_region_top || (return_slot && !return_is_watched()))
        pimsim_leave_region();
}

static size_t number_caller(const uint8_t *address)
{
    /* A tail call may come from a call that another thread began. */
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)pimsim_region_returns;
    if (offset < sizeof pimsim_region_returns)
        return offset / REGION_RETURN_BYTES;
    for (size_t i = 0; i < REGION_RETURNS; i++) {
        if (!pimsim_region_callers[i])
            pimsim_region_callers[i] = address;
        if (pimsim_region_callers[i] == address)
            return i;
    }
    pimsim_refuse(NULL, "the function of --region is called from more than %d places",
                  REGION_RETURNS);
}

static void enter(const uint8_t **slot)
{
    pimsim_notice_longjmp((uintptr_t)slot);
    if (pimsim_region_top != UINTPTR_MAX)
        return;
    pimsim_region_top = (uintptr_t)slot;
    return_slot = slot;
    caller = number_caller(*slot);
    *slot = pimsim_region_returns[caller];
    if (threads_inside++ == 0)
        pimsim_set_counted(true);
    __atomic_fetch_add(&pimsim_channel->region_calls, 1, __ATOMIC_RELAXED);
}

void pimsim_region_enter(const struct host *host)
{
    if (!timing_lock())
        return;
    pimsim_catch_up_all(host->gprs[HOST_RSP]);
    enter((const uint8_t **)host->gprs[HOST_RSP]);
    timing_unlock();
}

void pimsim_region_return(const struct host *host)
{
    if (!timing_lock())
        return;
    const uintptr_t after_return = host->gprs[HOST_RSP] + sizeof(void *);
    pimsim_catch_up_all(after_return);
    pimsim_notice_longjmp(after_return);
    timing_unlock();
}

/* An exception is on its way out of the call, and needs the true return address. The call's
   destructors have yet to run; where the caller has probes, they will tell when it is over. */
_Unwind_Reason_Code pimsim_region_personality(void)
{
    if (!return_slot)
        return _URC_CONTINUE_UNWIND;
    restore_return_address();
    if (!fat_is_probe(pimsim_region_callers[caller]) && timing_lock()) {
        pimsim_catch_up_all(0);
        pimsim_leave_region();
        timing_unlock();
    }
    return _URC_CONTINUE_UNWIND;
}
