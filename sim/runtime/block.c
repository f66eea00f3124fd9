/* SPDX-License-Identifier: MIT */
/* Decodes a block at its first probe, and leaves the result in its description. That is
   quicker than a cache, and a library that is loaded again starts afresh. Nothing decoded
   points into the library, so records that wait in a batch outlive dlclose. */

#include "config.h"

#include "sim/runtime/block.h"

#include "sim/runtime/entries.h"
#include "sim/runtime/failure.h"
#include "sim/runtime/image.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/routine.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"

#include <errno.h>

#define SAME(name) ((int)PROBE_##name == (int)CORE_##name)
_Static_assert(SAME(GENERAL) && SAME(VECTOR) && SAME(MASK) && SAME(FLAGS) && SAME(X87),
               "sets of registers go to the core as they are");

static const uint8_t core_classes[PROBE_CLASSES] = {
    [PROBE_MOVE] = CORE_MOVE,       [PROBE_INT_ALU] = CORE_INT_ALU,
    [PROBE_INT_MUL] = CORE_INT_MUL, [PROBE_INT_DIV] = CORE_INT_DIV,
    [PROBE_FP_ADD] = CORE_FP_ADD,   [PROBE_FP_MUL] = CORE_FP_MUL,
    [PROBE_FP_DIV] = CORE_FP_DIV,   [PROBE_VECTOR_ALU] = CORE_VECTOR_ALU,
    [PROBE_SHUFFLE] = CORE_SHUFFLE, [PROBE_CONVERT] = CORE_CONVERT};

static int64_t read_signed(const uint8_t *at, size_t bytes)
{
    int32_t narrow;
    int64_t wide;
    if (bytes == sizeof wide) {
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
    memcpy(&narrow, at, sizeof narrow);
    return narrow;
}

static struct block_address decode_address(const struct probe_address *form, const uint8_t *start)
{
    struct block_address address = {.constant = (uint64_t)form->constant,
                                    .is_plain = !form->flags && !form->lanes,
                                    .form = *form};
    const uint8_t *field = start + form->field_at;
    if (form->field_bytes)
        address.constant += (uint64_t)read_signed(field, form->field_bytes);
    if (form->field_origin)
        address.constant += (uintptr_t)field + form->field_origin;
    if (form->base < PROBE_VECTOR) {
        address.base = form->base;
        address.base_scale = 1;
    }
    if (form->index < PROBE_VECTOR) {
        address.index = form->index;
        address.index_scale = form->scale;
    }
    return address;
}

static void prepare_timing(struct block *block, const struct probe_instruction *described)
{
    const size_t count = block->instruction_count;
    struct core_instruction *instructions = pimsim_allocate(count * sizeof *instructions);
    size_t addresses = 0;
    for (size_t i = 0; i < count; i++) {
        const struct probe_instruction *from = &described[i];
        instructions[i] =
            (struct core_instruction){.reads = from->reads,
                                      .writes = from->writes,
                                      .address_reads = from->address_reads,
                                      .class = core_classes[from->class % PROBE_CLASSES],
                                      .vector_bytes = from->vector_bytes,
                                      .loads = from->loads,
                                      .stores = from->stores,
                                      .access_bytes = from->access_bytes,
                                      .updates = from->flags & PROBE_UPDATES,
                                      .streams = from->flags & PROBE_STREAMS};
        addresses += (size_t)from->loads + from->stores;
    }
    block->located = pimsim_allocate(addresses * sizeof *block->located);
    block->timing = pimsim_core_prepare(
        pimsim_timing.core, pimsim_allocate(pimsim_core_block_size(count)), instructions, count);
}

static struct channel_site *register_block(const uint8_t *start, const char *callee)
{
    struct image image;
    pimsim_find_image(start, &image);
    struct channel_site *entry = pimsim_register_site(&image, start);
    entry->is_host = true;
    memcpy(entry->callee, callee, smaller(strlen(callee), sizeof entry->callee - 1));
    pimsim_channel->host.is_modelled = true;
    return entry;
}

static const struct block *decode(const struct probe_block *head, const uint8_t *start)
{
    if (head->version != PROBE_FORMAT_VERSION)
        pimsim_refuse(NULL, "this file's probes are in version %u of their format, not %d",
                      head->version, PROBE_FORMAT_VERSION);
    const struct probe_instruction *instructions = (const void *)(head + 1);
    const struct probe_address *forms = (const void *)(instructions + head->instruction_count);
    const char *callee =
        head->kind == PROBE_SYSTEM_CALL ? "syscall" : (const char *)(forms + head->address_count);

    struct block *block =
        pimsim_allocate(sizeof *block + head->address_count * sizeof *block->addresses);
    *block = (struct block){.if_batched = block,
                            .entry = register_block(start, callee),
                            .instruction_count = head->instruction_count,
                            .address_count = head->address_count,
                            .kind = head->kind,
                            .step = head->step,
                            .routine = pimsim_find_routine(callee)};
    block->entry->is_charged = routine_is_charged(block->routine);
    if (block->routine && !block->entry->is_charged)
        block->if_batched = NULL;
    if (!pimsim_timing.core)
        return block;
    block->is_plain = block->kind == PROBE_PLAIN;
    for (size_t i = 0; i < head->address_count; i++) {
        block->addresses[i] = decode_address(&forms[i], start);
        block->is_plain &= block->addresses[i].is_plain;
        if (forms[i].lanes)
            block->if_batched = NULL;
    }
    prepare_timing(block, instructions);
    return block;
}

const struct block *pimsim_find_block(const uint8_t *code)
{
    struct probe_block *head =
        (void *)((uintptr_t)code + FAT_SITE_LINK + (uintptr_t)site_link(code));
    const struct block *block = (const void *)__atomic_load_n(&head->reserved, __ATOMIC_ACQUIRE);
    if (block)
        return block;
    const int program_errno = errno;
    block = decode(head, code + FAT_SITE_BYTES);
    errno = program_errno;
    __atomic_store_n(&head->reserved, (uintptr_t)block, __ATOMIC_RELEASE);
    return block;
}

static uint64_t active_lanes(const struct probe_address *form, const struct host *host)
{
    if (form->mask >= PROBE_MASK)
        return host->masks[form->mask - PROBE_MASK] & (UINT64_MAX >> (64 - form->lanes));
    const uint8_t *signs = host->vectors[form->mask - PROBE_VECTOR] + form->lane_bytes - 1;
    uint64_t lanes = 0;
    for (size_t i = 0; i < form->lanes; i++)
        lanes |= (uint64_t)(signs[i * form->lane_bytes] >> 7) << i;
    return lanes;
}

static uint64_t finish_address(const struct probe_address *form, uint64_t address,
                               uintptr_t thread_pointer)
{
    if (form->flags & PROBE_WRAPS_AT_32_BITS)
        address &= UINT32_MAX;
    return model_host_address(form->flags & PROBE_ADDS_FS ? address + thread_pointer : address);
}

uint64_t *pimsim_locate_with_care(const struct block_address *address, const uint64_t *gprs,
                                  const struct host *host, uintptr_t thread_pointer, uint64_t *out)
{
    const struct probe_address *form = &address->form;
    const uint64_t start = block_address_sum(address, gprs);
    const uint64_t active = form->lanes ? active_lanes(form, host) : 1;
    if (!form->index_bytes) {
        *out++ = active ? finish_address(form, start, thread_pointer) : CORE_NO_ADDRESS;
        return out;
    }
    const uint8_t *indices = host->vectors[form->index - PROBE_VECTOR];
    for (size_t i = 0; i < form->lanes; i++) {
        const uint64_t index =
            (uint64_t)read_signed(indices + i * form->index_bytes, form->index_bytes);
        *out++ = active >> i & 1 ? finish_address(form, start + index * form->scale, thread_pointer)
                                 : CORE_NO_ADDRESS;
    }
    return out;
}
