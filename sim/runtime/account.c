/* SPDX-License-Identifier: MIT */
/* Counts instructions and bytes into the channel. A byte is remote when it passes
   between two vaults: between memory and the VPU that holds its lane, or from a
   source register's VPU to the result's. */

#include "config.h"

#include "sim/runtime/account.h"

#include "sim/runtime/layout.h"
#include "sim/runtime/session.h"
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
    if (site->anchor == NO_OPERAND)
        return;
    const size_t anchor = (size_t)site->anchor;
    const size_t first = vpu_of(site, anchor, 0);
    const size_t last = vpu_of(site, anchor, pim_operand_bytes(&site->insn, anchor) - 1);
    site->entry->first_vpu = (uint16_t)first;
    site->entry->vpu_count = (uint16_t)(last - first + 1);
    site->has_remote_source = remote_source_bytes(site, site->lanes) > 0;
}

/* Returns how many of its bytes are remote. */
static inline uint64_t count_access(struct channel *channel, const struct site *site,
                                    const struct access *access, bool is_shared)
{
    const uint64_t vpu_bytes = site->vpu_bytes;
    const uint32_t vaults = channel->machine.vaults;
    uint32_t vault = vault_of(&channel->machine, access->model_address);
    uint64_t remote = 0;
    for (uint64_t done = 0, bytes; done < access->bytes; done += bytes) {
        const uint64_t offset = access->register_offset + done;
        const uint64_t in_block = BLOCK_BYTES - (access->model_address + done) % BLOCK_BYTES;
        const uint64_t in_vpu = vpu_bytes - (offset & (vpu_bytes - 1));
        bytes = smaller(access->bytes - done, smaller(in_block, in_vpu));
        add(&channel->vault_bytes[vault], bytes, is_shared);
        if (vault != vpu_of(site, (size_t)site->anchor, offset))
            remote += bytes;
        if (bytes == in_block && ++vault == vaults)
            vault = 0;
    }
    add(access->writes ? &channel->bytes_written : &channel->bytes_read, access->bytes, is_shared);
    return remote;
}

void pimsim_account(struct execution *execution)
{
    struct channel *channel = pimsim_channel;
    const struct site *site = execution->site;
    const bool is_shared = !__libc_single_threaded || channel->processes > 1;

    uint64_t remote = site->has_remote_source ? remote_source_bytes(site, execution->lanes) : 0;
    for (size_t i = 0; i < execution->access_count; i++) {
        struct access *access = &execution->accesses[i];
        access->model_address = pimsim_model_address(execution->context, access->host_address);
        remote += count_access(channel, site, access, is_shared);
    }
    if (remote)
        add(&channel->remote_bytes, remote, is_shared);
    add(&site->entry->executions, 1, is_shared);

    if (channel->trace_path[0])
        pimsim_trace(execution);
}
