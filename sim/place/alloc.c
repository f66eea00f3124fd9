/* SPDX-License-Identifier: MIT */
/* <pim/alloc.h>. Each array has a mapping to itself, long enough to hold every
   vault and bank once before the array starts. */

#include "config.h"

#include "sim/place/turns.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/session.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#pragma GCC visibility push(default)
#include <pim/alloc.h>
#include <pim/sim.h>
#pragma GCC visibility pop

/* It lies just before the array. */
struct mapping {
    char *start;
    size_t bytes;
};

static uint32_t block_bytes, vaults, banks;

static void read_machine(void)
{
    pim_sim_parameter("block_bytes", &block_bytes);
    pim_sim_parameter("vaults", &vaults);
    pim_sim_parameter("banks", &banks);
}

static bool is_choice(int number, uint32_t count)
{
    return number == PIM_NEXT || (number >= 0 && (uint32_t)number < count);
}

static uint64_t offset_in_period(int vault, int bank)
{
    static atomic_uint vault_turn, bank_turn;
    const uint64_t v = vault == PIM_NEXT ? vault_turn++ % vaults : (uint32_t)vault,
                   b = bank == PIM_NEXT ? bank_turn++ * STEPS_PER_TURN % banks : (uint32_t)bank;
    return (b * vaults + v) * block_bytes;
}

static void *fail(int error)
{
    errno = error;
    return NULL;
}

void *pim_alloc(size_t bytes, int vault, int bank)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_machine);
    if (!is_choice(vault, vaults) || !is_choice(bank, banks))
        return fail(EINVAL);
    if (bytes > PTRDIFF_MAX)
        return fail(ENOMEM);

    const size_t period = (size_t)block_bytes * vaults * banks;
    struct mapping mapping = {.bytes = sizeof mapping + period + bytes};
    mapping.start =
        mmap(NULL, mapping.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping.start == MAP_FAILED)
        return fail(ENOMEM);

    char *array = mapping.start + sizeof mapping;
    const uint64_t model = pimsim_channel ? model_host_address((uintptr_t)array) : (uintptr_t)array;
    array += (offset_in_period(vault, bank) - model) & (period - 1);
    memcpy(array - sizeof mapping, &mapping, sizeof mapping);
    return array;
}

void pim_free(void *memory)
{
    if (!memory)
        return;
    struct mapping mapping;
    memcpy(&mapping, (char *)memory - sizeof mapping, sizeof mapping);
    munmap(mapping.start, mapping.bytes);
}
