/* SPDX-License-Identifier: MIT */
/* The AMC's run= functions. The runtime has worked out an access's addresses and mask from the
   roles of its operands, so these only move the data. */

#include "config.h"

#include "sim/launch/processor.h"

#include <string.h>

/* A bad address must reach the processor, whose fault is the lane's. */
#define UNCHECKED __attribute__((no_sanitize("undefined")))

typedef uint64_t unaligned_64 __attribute__((aligned(1)));
typedef uint32_t unaligned_32 __attribute__((aligned(1)));

#define EACH_ACTIVE(i, access)                                                                     \
    for (uint64_t left_ = (access)->active, i;                                                     \
         left_ && ((i) = (unsigned)__builtin_ctzll(left_), 1); left_ &= left_ - 1)

static uint64_t *data_of(struct execution *execution)
{
    return execution->operands[activation_of(execution)->action->data];
}

static bool is_one_run(const struct word_access *access)
{
    return !access->addresses && access->bytes == sizeof(uint64_t) && access->count > 1 &&
           access->stride == sizeof(uint64_t) && (intptr_t)access->first > 0 &&
           access->active == UINT64_MAX >> (MAX_ELEMENTS - access->count);
}

static inline UNCHECKED uint64_t read_element(uintptr_t address, struct pim_lane_type type)
{
    const bool is_signed = type.source == PIM_SIGNED;
    switch (type.bytes) {
    case sizeof(uint64_t):
        return *(const unaligned_64 *)address;
    case sizeof(uint32_t): {
        const uint32_t bits = *(const unaligned_32 *)address;
        return is_signed ? (uint64_t)(int32_t)bits : bits;
    }
    default: {
        uint64_t bits = 0;
        memcpy(&bits, (const void *)address, type.bytes);
        const uint64_t sign = (uint64_t)is_signed << (8 * type.bytes - 1);
        return (bits ^ sign) - sign;
    }
    }
}

static inline UNCHECKED void write_element(uintptr_t address, size_t bytes, uint64_t bits)
{
    if (bytes == sizeof(uint64_t))
        *(unaligned_64 *)address = bits;
    else if (bytes == sizeof(uint32_t))
        *(unaligned_32 *)address = (uint32_t)bits;
    else
        memcpy((void *)address, &bits, bytes);
}

MEANING(amc_load)
{
    const struct word_access access = *activation_of(execution)->access;
    const struct pim_lane_type type = activation_of(execution)->action->element;
    uint64_t *data = data_of(execution);
    if (is_one_run(&access)) {
        const uint8_t *memory = (const uint8_t *)access.first;
        pimsim_simd.stream((uint8_t *)data, memory, access.count * sizeof *data, memory);
        return;
    }
    EACH_ACTIVE(i, &access)
    data[i] = read_element(element_address(&access, (uint32_t)i), type);
}

MEANING(amc_store)
{
    const struct word_access access = *activation_of(execution)->access;
    const uint64_t *data = data_of(execution);
    if (is_one_run(&access)) {
        uint8_t *memory = (uint8_t *)access.first;
        pimsim_simd.stream(memory, (const uint8_t *)data, access.count * sizeof *data, memory);
        return;
    }
    EACH_ACTIVE(i, &access)
    write_element(element_address(&access, (uint32_t)i), access.bytes, data[i]);
}

static uint64_t sum(uint64_t a, uint64_t b, struct pim_lane_type type)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } x = {a}, y = {b};
    if (type.source != PIM_FLOAT)
        x.bits += y.bits;
    else if (type.bytes == sizeof(double))
        x.wide += y.wide;
    else
        x.narrow += y.narrow;
    return x.bits;
}

/* Lanes run one at a time, but the host's other threads may be adding too. */
static UNCHECKED void add_atomically(uintptr_t address, uint64_t addend, struct pim_lane_type type)
{
    uint64_t *cell = (uint64_t *)address, old = __atomic_load_n(cell, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(cell, &old, sum(old, addend, type), false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED))
        continue;
}

MEANING(amc_store_add)
{
    const struct word_access access = *activation_of(execution)->access;
    const struct pim_lane_type type = activation_of(execution)->action->element;
    const uint64_t *data = data_of(execution);
    EACH_ACTIVE(i, &access)
    {
        const uintptr_t address = element_address(&access, (uint32_t)i);
        if (type.bytes == sizeof(uint64_t) && address % sizeof(uint64_t) == 0)
            add_atomically(address, data[i], type);
        else
            write_element(address, type.bytes, sum(read_element(address, type), data[i], type));
    }
}

/* The runtime has looked the symbol up. */
MEANING(amc_address)
{
    memcpy(execution->operands[0], execution->operands[1], sizeof(uint64_t));
}

MEANING(amc_mask_bits)
{
    const uint64_t *mask = execution->operands[1];
    const size_t count =
        activation_of(execution)->action->opcode->format->operands[1]->type->elements;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= mask[i] << i;
    *data_of(execution) = bits;
}

MEANING(amc_call)
{
    *data_of(execution) = activation_of(execution)->following;
}

MEANING(amc_return)
{
    activation_of(execution)->target = (int64_t)*data_of(execution);
}

/* For an entry whose flow, role or timing is all that there is to it. */
MEANING(amc_nothing)
{
    (void)execution;
}
