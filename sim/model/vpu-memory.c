/* SPDX-License-Identifier: MIT */
/* Loads and stores. Each VPU asks for its own lanes: one request for each run of them
   that stays within a block, and one request a cycle. It goes on to its next instruction
   once the vaults have taken them all. Another vault is a hop away, through the VPU's port. */

#include "sim/model/vault.h"
#include "sim/model/vpu-step.h"

/* Bytes from START to END of one block, for the instruction's K-th VPU. */
struct piece {
    uint64_t start, end;
    uint32_t k;
};

VAULT_INLINE struct reply ask_remote(struct vpus *vpus, struct cube *cube, struct vpu *vpu,
                                     struct request request, bool writes)
{
    const uint64_t passed =
        pass_port(vpus, writes ? &vpu->out_free : &vpu->in_free, request.bytes, request.arrived);
    cube->activity->crossbar_bytes += request.bytes;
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

/* A VPU's first request leaves as its instruction starts. */
VAULT_INLINE void ask(struct vpus *vpus, struct cube *cube, uint32_t first_vpu, struct piece piece,
                      bool writes, bool is_first, struct outcome *outcome)
{
    const uint32_t number = first_vpu + piece.k;
    struct vpu *vpu = &vpus->units[number];
    const struct request request = {piece.start, is_first ? vpus->clocks[piece.k] : vpu->free,
                                    (uint32_t)(piece.end - piece.start), (int16_t)number};
    struct reply reply;
    if (cube_vault(cube, piece.start) != number)
        reply = ask_remote(vpus, cube, vpu, request, writes);
    else
        reply = writes ? vault_write(cube, request) : vault_read(cube, request);
    vpu->free = reply.accepted + vpus->cycle;
    vpus->clocks[piece.k] = later(vpus->clocks[piece.k], reply.done);
    if (reply.done > outcome->done)
        *outcome = (struct outcome){reply.done, reply.waited, reply.cause};
}

static __attribute__((noinline)) void ask_slowly(struct vpus *vpus, struct cube *cube,
                                                 const struct vpu_job *job, struct piece piece,
                                                 bool is_first, struct outcome *outcome)
{
    const uint32_t first_vpu = job->instruction->anchor.first_vpu;
    if (job->instruction->kind == VPU_STORE)
        ask(vpus, cube, first_vpu, piece, true, is_first, outcome);
    else
        ask(vpus, cube, first_vpu, piece, false, is_first, outcome);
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
                ask_slowly(vpus, cube, job, open, is_first, &outcome);
            is_first = k != open.k;
            open = (struct piece){start, start + bytes, k};
        }
    }
    if (open.end > open.start)
        ask_slowly(vpus, cube, job, open, is_first, &outcome);
    return outcome;
}

/* The same as asking in pieces, and quicker where each VPU moves one whole block. */
VAULT_INLINE struct outcome ask_all(struct vpus *vpus, struct cube *cube, const struct vpu_job *job,
                                    bool writes)
{
    const struct access *access = job->accesses;
    const uint32_t bytes = 1U << vpus->vpu_shift, first_vpu = job->instruction->anchor.first_vpu;
    if (job->access_count != 1 || vpus->vpu_shift != cube->block_shift ||
        access->register_offset != 0 || ((access->model_address | access->bytes) & (bytes - 1)))
        return ask_in_pieces(vpus, cube, job);

    struct outcome outcome = {.cause = CAUSE_LATENCY};
    uint64_t start = access->model_address;
    for (uint32_t k = 0, count = access->bytes / bytes; k < count; k++, start += bytes)
        ask(vpus, cube, first_vpu, (struct piece){start, start + bytes, k}, writes, true, &outcome);
    return outcome;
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
    const struct outcome outcome = ask_in_pieces(vpus, cube, job);
    for (uint32_t k = 1; k < job->vpu_count; k++)
        vpus->clocks[k] = later(vpus->clocks[k], outcome.done + vpus->hop);
    cube->activity->crossbar_bytes +=
        (uint64_t)(job->vpu_count - 1) * job->instruction->anchor.lane_bytes;
    return outcome;
}
