/* SPDX-License-Identifier: MIT */
/* Counts instructions and bytes into the channel. A byte is remote when it passes
   between two vaults: between memory and the VPU that holds its lane, or from a
   source register's VPU to the result's. */

#include "config.h"

#include "sim/runtime/account.h"

#include "sim/runtime/charge.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/session.h"
#include "sim/runtime/timing.h"
#include "sim/runtime/trace.h"

#include <sys/single_threaded.h>

/* Locking is slow, and one instruction is already safe from signal handlers. */
static inline void add(uint64_t *counter, uint64_t amount, bool is_shared)
{
    uint64_t *const sum = counter;
    if (is_shared)
        __asm__("lock addq %1, %0" : "+m"(*sum) : "r"(amount));
    else
        __asm__("addq %1, %0" : "+m"(*sum) : "r"(amount));
}

/* The VPU that holds the byte at OFFSET in a vector operand. */
static inline size_t vpu_of(const struct site *site, size_t operand, size_t offset)
{
    return site->insn.values[operand].vector.vault + (offset >> __builtin_ctz(site->vpu_bytes));
}

static uint64_t remote_source_bytes(const struct site *site, size_t lanes)
{
    const size_t anchor = (size_t)site->anchor;
    /* No operand has a boundary between VPUs within this many lanes. */
    const size_t step = (site->vpu_bytes + site->insn.lane_bytes - 1) / site->insn.lane_bytes;
    uint64_t bytes = 0;
    for (size_t i = 0; i < site->operand_count; i++)
        for (size_t lane = 0; site->homes[i] == HOME_REGISTERS && lane < lanes; lane += step)
            if (vpu_of(site, i, lane * site->lane_bytes[i]) !=
                vpu_of(site, anchor, lane * site->lane_bytes[anchor]))
                bytes += smaller(step, lanes - lane) * site->lane_bytes[i];
    return bytes;
}

void pimsim_prepare_account(struct site *site)
{
    if (!pimsim_channel->is_functional)
        pimsim_prepare_charge(site);
    if (site->anchor == NO_OPERAND)
        return;
    const size_t anchor = (size_t)site->anchor;
    const size_t first = vpu_of(site, anchor, 0);
    const size_t last = vpu_of(site, anchor, pim_operand_bytes(&site->insn, anchor) - 1);
    site->entry->first_vpu = (uint16_t)first;
    site->entry->vpu_count = (uint16_t)(last - first + 1);
    site->has_remote_source = remote_source_bytes(site, site->lanes) > 0;
}

/* Cuts an access wherever its vault or its VPU changes. Returns its remote bytes. */
static inline uint64_t count_pieces(const struct site *site, const struct access *access,
                                    bool is_shared)
{
    struct channel *channel = pimsim_channel;
    const uint64_t block_bytes = channel->machine.block_bytes, vpu_bytes = site->vpu_bytes;
    uint64_t remote = 0;
    for (uint64_t done = 0, bytes; done < access->bytes; done += bytes) {
        const uint64_t address = access->model_address + done;
        const uint64_t offset = access->register_offset + done;
        const uint32_t vault = vault_of(&channel->machine, address);
        bytes = smaller(access->bytes - done, smaller(block_bytes - (address & (block_bytes - 1)),
                                                      vpu_bytes - (offset & (vpu_bytes - 1))));
        add(&channel->vault_bytes[vault], bytes, is_shared);
        if (site->anchor != NO_OPERAND && vault != vpu_of(site, (size_t)site->anchor, offset))
            remote += bytes;
    }
    return remote;
}

static __attribute__((noinline)) void count_accesses(struct execution *execution, bool is_shared)
{
    struct channel *channel = pimsim_channel;
    uint64_t bytes[2] = {0}, remote = 0;
    for (size_t i = 0; i < execution->access_count; i++) {
        remote += count_pieces(execution->site, &execution->accesses[i], is_shared);
        bytes[execution->accesses[i].writes] += execution->accesses[i].bytes;
    }
    add(&channel->bytes_read, bytes[false], is_shared);
    add(&channel->bytes_written, bytes[true], is_shared);
    add(&channel->remote_bytes, remote, is_shared);
}

/* The usual case, in which each VPU moves one whole block. Then all are remote, or none. */
static inline bool moves_whole_blocks(const struct execution *execution, uint32_t block_bytes)
{
    const struct access *access = execution->accesses;
    return execution->access_count == 1 && block_bytes == execution->site->vpu_bytes &&
           access->register_offset == 0 && !is_local_address(access->model_address) &&
           ((access->model_address | access->bytes) & (block_bytes - 1)) == 0;
}

static inline void count_whole_blocks(struct channel *channel, const struct site *site,
                                      const struct access *access, bool is_shared)
{
    const uint32_t block_bytes = channel->machine.block_bytes, bytes = access->bytes;
    const uint32_t first = vault_of(&channel->machine, access->model_address);
    const uint32_t last_vault = channel->machine.vaults - 1;
    for (uint32_t done = 0, vault = first; done < bytes; done += block_bytes, vault++)
        add(&channel->vault_bytes[vault & last_vault], block_bytes, is_shared);
    add(access->writes ? &channel->bytes_written : &channel->bytes_read, bytes, is_shared);
    if (first != site->entry->first_vpu && site->anchor != NO_OPERAND)
        add(&channel->remote_bytes, bytes, is_shared);
}

static void count_idle_vpus(const struct execution *execution, bool is_shared)
{
    const struct site *site = execution->site;
    if (site->anchor == NO_OPERAND)
        return;
    const size_t bytes = execution->lanes * site->lane_bytes[site->anchor];
    for (size_t k = (bytes + site->vpu_bytes - 1) / site->vpu_bytes; k < site->entry->vpu_count;
         k++)
        add(&pimsim_channel->sat_out[site->entry->first_vpu + k], 1, is_shared);
}

static void count(struct execution *execution, bool is_shared)
{
    struct channel *channel = pimsim_channel;
    const struct site *site = execution->site;
    add(&site->entry->executions, 1, is_shared);
    if (execution->lanes < site->lanes)
        count_idle_vpus(execution, is_shared);
    if (site->has_remote_source)
        add(&channel->remote_bytes, remote_source_bytes(site, execution->lanes), is_shared);
    if (execution->access_count == 0)
        return;

    struct access *access = execution->accesses;
    for (const struct access *end = access + execution->access_count; access < end; access++)
        access->model_address = model_address(execution->context, access->host_address);
    if (moves_whole_blocks(execution, channel->machine.block_bytes))
        count_whole_blocks(channel, site, execution->accesses, is_shared);
    else
        count_accesses(execution, is_shared);
}

static __attribute__((noinline)) void account_anything(struct execution *execution)
{
    count(execution, !__libc_single_threaded || pimsim_channel->processes != 1);
    if (pimsim_timing.cube)
        pimsim_charge(execution);
    if (pimsim_channel->trace_path[0])
        pimsim_trace(execution);
}

/* The usual instruction is counted here, with no call to return from and no registers to save. */
void pimsim_account(struct execution *execution)
{
    struct channel *channel = pimsim_channel;
    const struct site *site = execution->site;
    if (!__libc_single_threaded || channel->processes != 1 || channel->trace_path[0] ||
        execution->lanes < site->lanes || site->has_remote_source) {
        account_anything(execution);
        return;
    }
    if (execution->access_count > 0) {
        struct access *access = execution->accesses;
        access->model_address = model_address(execution->context, access->host_address);
        if (!moves_whole_blocks(execution, channel->machine.block_bytes)) {
            account_anything(execution);
            return;
        }
        count_whole_blocks(channel, site, access, false);
    }
    add(&site->entry->executions, 1, false);
    if (pimsim_timing.cube)
        pimsim_charge(execution);
}
