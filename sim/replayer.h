/* How a target's own folder times a trace of its instructions for --replay.

   As with a device (runtime/device.h), a replayer called NAME times every entry whose run=
   function begins "NAME_". pim-sim reads the trace and writes the report. */

#ifndef SIM_REPLAYER_H
#define SIM_REPLAYER_H

#include <pim/isa.h>

struct replay_step {
    const struct pim_machine *machine;
    const struct pim_insn *insn;
    void *state; /* the replayer's own; zeroed before the first step */

    /* The answer. */
    uint64_t end_ps;    /* of all instructions so far */
    uint64_t energy_fj; /* of this one */
};

struct replayer {
    const char *name;
    size_t state_bytes;
    bool (*take)(struct replay_step *step, struct pim_error *error);
};

/* Defines the function that takes each step. The linker gathers them into a list. */
#define REPLAYER(name, state_type)                                                                 \
    static bool take_##name(struct replay_step *step, struct pim_error *error);                    \
    static const struct replayer replayer_##name = {#name, sizeof(state_type), take_##name};       \
    static const struct replayer *const listed_##name                                              \
        __attribute__((used, section("pimsim_replayers"))) = &replayer_##name;                     \
    static bool take_##name(struct replay_step *step, struct pim_error *error)

#endif
