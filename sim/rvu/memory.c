/* SPDX-License-Identifier: MIT */
/* RVU's loads and stores. The simulator shares the program's address space, so each
   is a plain copy, and a bad address faults as the host's own access would. */

#include "config.h"

#include "sim/runtime/context.h"
#include "sim/runtime/site.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum direction { LOAD, STORE };

/* Lane i lies at BASE + STEP * (INDICES ? INDICES[i] : i). */
struct pattern {
    uintptr_t base;
    uint64_t step;
    const void *indices;
};

/* Every format names its destination and then its source. Strides and indices follow. */
enum { DESTINATION, SOURCE, STRIDE, INDICES = STRIDE, INDEX_FACTOR };

static size_t vector_operand(enum direction direction)
{
    return direction == LOAD ? DESTINATION : SOURCE;
}

static uint8_t *memory_of(const struct execution *execution, enum direction direction)
{
    return execution->operands[direction == LOAD ? SOURCE : DESTINATION];
}

static uint64_t scalar(const struct execution *execution, size_t operand)
{
    return *(const uint64_t *)execution->operands[operand];
}

/* Masks and indices have lanes of the mnemonic's width. */
static int64_t signed_lane(const struct execution *execution, const void *vector, size_t lane)
{
    return execution->site->insn.lane_bytes == 4 ? ((const int32_t *)vector)[lane]
                                                 : ((const int64_t *)vector)[lane];
}

static const void *mask_of(const struct execution *execution)
{
    const int8_t mask = execution->site->mask;
    return mask == NO_OPERAND ? NULL : execution->operands[mask];
}

ALWAYS_INLINE void transfer(struct execution *execution, enum direction direction, uint8_t *memory,
                            size_t offset, size_t bytes)
{
    uint8_t *lanes = (uint8_t *)execution->operands[vector_operand(direction)] + offset;
    execution_touch(execution, memory, bytes, offset, direction == STORE);
    uint8_t *to = direction == LOAD ? lanes : memory;
    const uint8_t *from = direction == LOAD ? memory : lanes;
    if (__builtin_constant_p(bytes))
        memcpy(to, from, bytes);
    else
        pimsim_simd.stream(to, from, bytes, memory);
}

/* A mask cuts the lanes into runs, and each run that is on is one access. */
static void transfer_masked(struct execution *execution, enum direction direction, const void *mask)
{
    const size_t lane_bytes = execution->site->insn.lane_bytes;
    const uintptr_t base = (uintptr_t)memory_of(execution, direction);
    for (size_t first = 0, end; first < execution->lanes; first = end) {
        const bool is_on = signed_lane(execution, mask, first) != 0;
        for (end = first + 1; end < execution->lanes; end++)
            if ((signed_lane(execution, mask, end) != 0) != is_on)
                break;
        const size_t offset = first * lane_bytes, bytes = (end - first) * lane_bytes;
        if (is_on)
            transfer(execution, direction, (uint8_t *)(base + offset), offset, bytes);
        else if (direction == LOAD)
            memset((uint8_t *)execution->operands[DESTINATION] + offset, 0, bytes);
    }
}

ALWAYS_INLINE void transfer_consecutive(struct execution *execution, enum direction direction)
{
    const void *mask = mask_of(execution);
    if (mask)
        transfer_masked(execution, direction, mask);
    else if (execution->lanes > 0)
        transfer(execution, direction, memory_of(execution, direction), 0,
                 execution->lanes * execution->site->insn.lane_bytes);
}

ALWAYS_INLINE void transfer_each(struct execution *execution, enum direction direction,
                                 struct pattern pattern, size_t lane_bytes)
{
    const void *mask = mask_of(execution);
    for (size_t i = 0; i < execution->lanes; i++) {
        const uint64_t index =
            pattern.indices ? (uint64_t)signed_lane(execution, pattern.indices, i) : i;
        if (!mask || signed_lane(execution, mask, i))
            transfer(execution, direction, (uint8_t *)(pattern.base + index * pattern.step),
                     i * lane_bytes, lane_bytes);
        else if (direction == LOAD)
            memset((uint8_t *)execution->operands[DESTINATION] + i * lane_bytes, 0, lane_bytes);
    }
}

/* Spelling out both widths lets each lane be one move. */
ALWAYS_INLINE void transfer_scattered(struct execution *execution, enum direction direction,
                                      uint64_t step, const void *indices)
{
    const struct pattern pattern = {(uintptr_t)memory_of(execution, direction), step, indices};
    if (execution->site->lane_bytes[vector_operand(direction)] == 4)
        transfer_each(execution, direction, pattern, 4);
    else
        transfer_each(execution, direction, pattern, 8);
}

static void transfer_private(struct execution *execution, enum direction direction)
{
    const uint64_t offset = *(const uint64_t *)memory_of(execution, direction);
    transfer(execution, direction, pimsim_private_memory(execution->context) + offset, 0,
             execution->lanes * execution->site->insn.lane_bytes);
}

MEANING(rvu_load)
{
    transfer_consecutive(execution, LOAD);
}

MEANING(rvu_store)
{
    transfer_consecutive(execution, STORE);
}

MEANING(rvu_load_strided)
{
    transfer_scattered(execution, LOAD, scalar(execution, STRIDE), NULL);
}

MEANING(rvu_store_strided)
{
    transfer_scattered(execution, STORE, scalar(execution, STRIDE), NULL);
}

MEANING(rvu_gather)
{
    transfer_scattered(execution, LOAD, scalar(execution, INDEX_FACTOR),
                       execution->operands[INDICES]);
}

MEANING(rvu_scatter)
{
    transfer_scattered(execution, STORE, scalar(execution, INDEX_FACTOR),
                       execution->operands[INDICES]);
}

MEANING(rvu_fill)
{
    transfer_private(execution, LOAD);
}

MEANING(rvu_spill)
{
    transfer_private(execution, STORE);
}

MEANING(rvu_broadcast_memory)
{
    const size_t lane_bytes = execution->site->insn.lane_bytes;
    const size_t bytes = execution->lanes * lane_bytes;
    uint8_t *result = execution->operands[DESTINATION];
    if (bytes == 0)
        return;
    transfer(execution, LOAD, memory_of(execution, LOAD), 0, lane_bytes);
    for (size_t filled = lane_bytes; filled < bytes; filled *= 2)
        memcpy(result + filled, result, smaller(filled, bytes - filled));
}

/* Earlier instructions are complete already; this orders them for other threads. */
MEANING(rvu_fence)
{
    (void)execution;
    atomic_thread_fence(memory_order_seq_cst);
}
