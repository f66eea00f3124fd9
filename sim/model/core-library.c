/* SPDX-License-Identifier: MIT */
/* Charges for library code, which has no probes. A copy or a fill runs as the loop that
   a good library would use, a line at a time; a libm function takes a fixed time. */

#include "config.h"

#include "sim/model/core-state.h"

/* A line's load and its store. */
static void make_copy_steps(const struct core *core, struct step steps[2], bool streams)
{
    const struct core_instruction loop[] = {
        {.loads = 1, .access_bytes = CORE_LINE_BYTES},
        {.stores = 1, .access_bytes = CORE_LINE_BYTES, .streams = streams},
    };
    pimsim_core_make_steps(&core->machine, steps, loop, 2);
    steps[0].results[0] = steps[1].sources[0] = LIBRARY_REGISTER;
}

/* Like glibc, go around the caches rather than displace most of the last one. */
static bool is_huge(const struct core *core, uint64_t bytes)
{
    return bytes >= (uint64_t)core->machine.host.l3.kib * 1024 / 4 * 3;
}

/* Runs STEPS for each line's worth of the BYTES at ADDRESSES, the last of which is written. */
static void sweep(struct core *core, struct step *steps, uint64_t *addresses, size_t count,
                  uint64_t bytes)
{
    core->hierarchy.counters->bulk_bytes += bytes;
    while (bytes > 0) {
        const uint64_t room = CORE_LINE_BYTES - addresses[count - 1] % CORE_LINE_BYTES;
        const uint8_t piece = (uint8_t)(bytes < room ? bytes : room);
        for (size_t i = 0; i < count; i++)
            steps[i].access_bytes = piece;
        pimsim_core_run_steps(core, steps, count, addresses);
        for (size_t i = 0; i < count; i++)
            addresses[i] += piece;
        bytes -= piece;
    }
}

void pimsim_core_copy_part(struct core *core, uint64_t to, uint64_t from, uint64_t bytes,
                           uint64_t whole)
{
    struct step steps[2];
    make_copy_steps(core, steps, is_huge(core, whole));
    sweep(core, steps, (uint64_t[]){from, to}, 2, bytes);
}

void pimsim_core_fill_part(struct core *core, uint64_t to, uint64_t bytes, uint64_t whole)
{
    const struct core_instruction store = {
        .stores = 1, .access_bytes = CORE_LINE_BYTES, .streams = is_huge(core, whole)};
    struct step step;
    pimsim_core_make_steps(&core->machine, &step, &store, 1);
    sweep(core, &step, &to, 1, bytes);
}

/* The function fills the front end for its whole time, so calls do not overlap. */
void pimsim_core_call(struct core *core, enum core_routine routine)
{
    const struct pim_machine *machine = &core->machine;
    const uint32_t cycles[CORE_ROUTINES] = {
        [CORE_SQRT] = machine->host.libm.sqrt, [CORE_EXP] = machine->host.libm.exp,
        [CORE_LOG] = machine->host.libm.log,   [CORE_POW] = machine->host.libm.pow,
        [CORE_TRIG] = machine->host.libm.trig,
    };
    const uint64_t duration = host_ps(machine, cycles[routine], 1);
    uint64_t *vectors = &core->ready[CORE_VECTOR];
    const uint64_t arguments = later(vectors[0], routine == CORE_POW ? vectors[1] : 0);
    vectors[0] = later(core->issued, arguments) + duration;
    core->issued += duration;
    pimsim_core_hold(core, vectors[0]);
}
