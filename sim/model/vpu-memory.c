/* SPDX-License-Identifier: MIT */
/* Loads and stores. Each VPU asks for its own lanes: one request for each run of them
   that stays within a block, and one request a cycle. It goes on to its next instruction
   once the vaults have taken them all. Another vault is a hop away, through the VPU's port. */

#include "sim/model/vault.h"
#include "sim/model/vpu-step.h"

enum { NATIVE_LINE_BYTES = 64, LOOKAHEAD_INSTRUCTIONS = 2 };

/* Bytes from START to END of one block, for the instruction's K-th VPU. */
struct piece {
    uint64_t start, end;
    uint32_t k;
};

VAULT_INLINE struct reply ask_remote(struct vpus *vpus, struct cube *cube, struct vpu *vpu,
                                     struct request request, uint32_t bytes, bool writes)
{
    const uint64_t passed =
        pass_port(vpus, writes ? &vpu->out_free : &vpu->in_free, bytes, request.arrived);
    cube->activity->crossbar_bytes += bytes;
    request.arrived = (writes ? passed : request.arrived) + vpus->hop;
    struct reply reply = writes ? vault_write(cube, request) : vault_read(cube, request);
    reply.accepted -= vpus->hop;
    if (writes)
        return reply;
    if (passed > reply.done)
        reply = (struct reply){reply.accepted, passed, passed - request.arrived, CAUSE_BANDWIDTH};
    reply.done += vpus->hop;
    return reply;
}

/* REQUEST leaves the instruction's K-th VPU, which is its source, at the time in it. */
VAULT_INLINE void ask(struct vpus *vpus, struct cube *cube, uint32_t k, struct request request,
                      uint32_t bytes, bool writes, bool is_remote, struct outcome *outcome)
{
    struct vpu *vpu = &vpus->units[request.source];
    struct reply reply;
    if (is_remote)
        reply = ask_remote(vpus, cube, vpu, request, bytes, writes);
    else
        reply = writes ? vault_write(cube, request) : vault_read(cube, request);
    vpu->free = reply.accepted + vpus->cycle;
    vpus->clocks[k] = later(vpus->clocks[k], reply.done);
    if (__builtin_expect(reply.done > outcome->done, 0))
        *outcome = (struct outcome){reply.done, reply.waited, reply.cause};
}

/* A VPU's first request leaves as its instruction starts. */
static void ask_for_piece(struct vpus *vpus, struct cube *cube, const struct vpu_job *job,
                          struct piece piece, bool is_first, struct outcome *outcome)
{
    const uint32_t number = job->instruction->anchor.first_vpu + piece.k;
    const uint32_t bytes = (uint32_t)(piece.end - piece.start);
    const uint64_t now = is_first ? vpus->clocks[piece.k] : vpus->units[number].free;
    const uint64_t placed = cube_place(cube, piece.start);
    ask(vpus, cube, piece.k, vault_request(cube, placed, bytes, now, (int16_t)number), bytes,
        job->instruction->kind == VPU_STORE, cube_vault(cube, placed) != number, outcome);
}

static struct outcome ask_in_pieces(struct vpus *vpus, struct cube *cube, const struct vpu_job *job)
{
    const uint32_t vpu_bytes = 1U << vpus->vpu_shift;
    struct outcome outcome = {.cause = CAUSE_LATENCY};
    struct piece open = {.k = UINT32_MAX};
    bool is_first = true;
    for (size_t i = 0; i < job->access_count; i++) {
        const struct access *access = &job->accesses[i];
        for (uint32_t done = 0, bytes; done < access->bytes; done += bytes) {
            const uint64_t start = access->model_address + done;
            const uint32_t offset = access->register_offset + done, k = offset >> vpus->vpu_shift;
            bytes = cube_bytes_in_block(
                cube, start, earlier(access->bytes - done, vpu_bytes - (offset & (vpu_bytes - 1))));
            if (k == open.k && (start ^ open.start) >> cube->block_shift == 0) {
                open.start = earlier(open.start, start);
                open.end = later(open.end, start + bytes);
                continue;
            }
            if (open.end > open.start)
                ask_for_piece(vpus, cube, job, open, is_first, &outcome);
            is_first = k != open.k;
            open = (struct piece){start, start + bytes, k};
        }
    }
    if (open.end > open.start)
        ask_for_piece(vpus, cube, job, open, is_first, &outcome);
    return outcome;
}

/* The same as asking in pieces, and quicker, where each VPU moves one whole block.
   The prefetches are no part of the model: the real memory would otherwise idle while
   this runs, and the next instructions would then wait for it. */
VAULT_INLINE struct outcome ask_for_blocks(struct vpus *vpus, struct cube *cube,
                                           const struct vpu_job *job, bool writes, bool is_remote)
{
    const struct access *access = job->accesses;
    const uint32_t bytes = 1U << vpus->vpu_shift, count = access->bytes >> vpus->vpu_shift;
    struct request request = vault_request(cube, access->model_address, bytes, 0,
                                           (int16_t)job->instruction->anchor.first_vpu);
    struct outcome outcome = {.cause = CAUSE_LATENCY};
    uintptr_t ahead = access->host_address + (uintptr_t)LOOKAHEAD_INSTRUCTIONS * access->bytes;
    for (uint32_t k = 0; k < count; k++, request.address += bytes, request.source++) {
        for (const uintptr_t end = ahead + bytes; ahead < end; ahead += NATIVE_LINE_BYTES)
            __builtin_prefetch((const void *)ahead, 0, 2);
        request.arrived = vpus->clocks[k];
        ask(vpus, cube, k, request, bytes, writes, is_remote, &outcome);
    }
    return outcome;
}

VAULT_INLINE struct outcome ask_all(struct vpus *vpus, struct cube *cube, const struct vpu_job *job,
                                    bool writes)
{
    const struct access *access = job->accesses;
    if (job->access_count != 1 || vpus->vpu_shift != cube->block_shift ||
        access->register_offset != 0 || is_local_address(access->model_address) ||
        ((access->model_address | access->bytes) & ((1U << vpus->vpu_shift) - 1)))
        return ask_in_pieces(vpus, cube, job);
    if (cube_vault(cube, access->model_address) == job->instruction->anchor.first_vpu)
        return ask_for_blocks(vpus, cube, job, writes, false);
    return ask_for_blocks(vpus, cube, job, writes, true);
}

struct outcome pimsim_vpus_load(struct vpus *vpus, struct cube *cube, const struct vpu_job *job)
{
    return ask_all(vpus, cube, job, false);
}

struct outcome pimsim_vpus_store(struct vpus *vpus, struct cube *cube, const struct vpu_job *job)
{
    return ask_all(vpus, cube, job, true);
}

/* The first VPU reads the lane, and passes it to all the others at once. */
struct outcome pimsim_vpus_broadcast(struct vpus *vpus, struct cube *cube,
                                     const struct vpu_job *job)
{
    struct outcome outcome = ask_in_pieces(vpus, cube, job);
    outcome.done += job->vpu_count > 1 ? vpus->hop : 0;
    for (uint32_t k = 1; k < job->vpu_count; k++)
        vpus->clocks[k] = later(vpus->clocks[k], outcome.done);
    cube->activity->crossbar_bytes +=
        (uint64_t)(job->vpu_count - 1) * job->instruction->anchor.lane_bytes;
    return outcome;
}
