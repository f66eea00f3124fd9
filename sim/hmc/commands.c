/* SPDX-License-Identifier: MIT */
/* What the HMC's atomic commands compute. Each is a function from the old value and the
   request's data to the new value, applied with the host's own compare-and-swap. So it is
   atomic against other threads, and against their lock instructions too. */

#include "config.h"

#include "sim/runtime/device.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/site.h"

#include <emmintrin.h>
#include <inttypes.h>

TIMED_BY(hmc);

__extension__ typedef unsigned __int128 value;
__extension__ typedef __int128 signed_value;

enum { HALF_BYTES = 8, WHOLE_BYTES = 16, HALF_BITS = 64 };

static uint64_t low(value whole)
{
    return (uint64_t)whole;
}

static uint64_t high(value whole)
{
    return (uint64_t)(whole >> HALF_BITS);
}

static value join(uint64_t low_half, uint64_t high_half)
{
    return (value)high_half << HALF_BITS | low_half;
}

/* In every format the registers of the data follow the address, and the answer's precede it. */
static value request_data(const struct execution *execution)
{
    const struct site *site = execution->site;
    value data = 0;
    for (int i = site->operand_count - 1; i > site->memory; i--)
        data = join(*(const uint64_t *)execution->operands[i], low(data));
    return data;
}

static void answer(struct execution *execution, value data)
{
    for (int i = 0; i < execution->site->memory; i++, data >>= HALF_BITS)
        *(uint64_t *)execution->operands[i] = low(data);
}

static void *reach(struct execution *execution, size_t bytes)
{
    const struct site *site = execution->site;
    void *address = execution->operands[site->memory];
    if ((uintptr_t)address % bytes != 0)
        pimsim_refuse(site, "address 0x%" PRIxPTR " is not aligned to %zu bytes",
                      (uintptr_t)address, bytes);
    execution_touch(execution, address, bytes, 0, false);
    return address;
}

/* Processors with AVX promise that an aligned load of 16 bytes is atomic. */
static value load(const void *address, size_t bytes)
{
    if (bytes == HALF_BYTES)
        return __atomic_load_n((const uint64_t *)address, __ATOMIC_SEQ_CST);
    __m128i vector;
    __asm__ volatile("movdqa %1, %0" : "=x"(vector) : "m"(*(const __m128i *)address) : "memory");
    value whole;
    memcpy(&whole, &vector, sizeof whole);
    return whole;
}

/* Stores NEW if memory holds OLD. Returns what it held. */
static value compare_swap(void *address, size_t bytes, value old, value new)
{
    if (bytes == HALF_BYTES)
        return __sync_val_compare_and_swap((uint64_t *)address, low(old), low(new));
    uint64_t found_low = low(old), found_high = high(old);
    __asm__ volatile("lock cmpxchg16b %0"
                     : "+m"(*(value *)address), "+a"(found_low), "+d"(found_high)
                     : "b"(low(new)), "c"(high(new))
                     : "cc", "memory");
    return join(found_low, found_high);
}

static inline void update(struct execution *execution, size_t bytes,
                          value (*operate)(value old, value data))
{
    const value data = request_data(execution);
    void *address = reach(execution, bytes);
    execution_touch(execution, address, bytes, 0, true);
    value old = load(address, bytes);
    for (value found; (found = compare_swap(address, bytes, old, operate(old, data))) != old;)
        old = found;
    answer(execution, old);
}

#define COMMAND(name, bytes, new_value)                                                            \
    static value operate_##name(value old, value data)                                             \
    {                                                                                              \
        (void)old, (void)data;                                                                     \
        return (new_value);                                                                        \
    }                                                                                              \
    MEANING(hmc_##name)                                                                            \
    {                                                                                              \
        update(execution, bytes, operate_##name);                                                  \
    }

static uint64_t add_short(uint64_t sum, uint64_t addend)
{
    return sum + (uint64_t)(int32_t)addend;
}

// clang-format off
COMMAND(add_pair, WHOLE_BYTES,
        join(add_short(low(old), low(data)), add_short(high(old), high(data))))
COMMAND(add16, WHOLE_BYTES, old + data)
COMMAND(increment, HALF_BYTES, old + 1)

COMMAND(xor, WHOLE_BYTES, old ^ data)
COMMAND(or, WHOLE_BYTES, old | data)
COMMAND(nor, WHOLE_BYTES, ~(old | data))
COMMAND(and, WHOLE_BYTES, old & data)
COMMAND(nand, WHOLE_BYTES, ~(old & data))

COMMAND(greater8, HALF_BYTES, (int64_t)data > (int64_t)old ? data : old)
COMMAND(less8, HALF_BYTES, (int64_t)data < (int64_t)old ? data : old)
COMMAND(greater16, WHOLE_BYTES, (signed_value)data > (signed_value)old ? data : old)
COMMAND(less16, WHOLE_BYTES, (signed_value)data < (signed_value)old ? data : old)
COMMAND(swap_if_equal, HALF_BYTES, old == high(data) ? low(data) : old)
COMMAND(swap_if_zero, WHOLE_BYTES, old == 0 ? data : old)

COMMAND(write_bits, HALF_BYTES, (low(old) & high(data)) | (low(data) & ~high(data)))
COMMAND(swap, WHOLE_BYTES, data)
// clang-format on

static void compare(struct execution *execution, size_t bytes)
{
    answer(execution, load(reach(execution, bytes), bytes) == request_data(execution));
}

MEANING(hmc_equal8)
{
    compare(execution, HALF_BYTES);
}

MEANING(hmc_equal16)
{
    compare(execution, WHOLE_BYTES);
}
