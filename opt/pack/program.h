/* A device's source as the packer sees it: the instructions that the assembler
   reached, in blocks within which operations may change places. */

#ifndef OPT_PACK_PROGRAM_H
#define OPT_PACK_PROGRAM_H

#include "libasm/device.h"
#include "libasm/source.h"
#include "target/pipeline.h"

/* One instruction of the input. */
struct step {
    const struct device_instruction *instruction;
    struct repeat repeat;
    const struct pim_insn *operation; /* NULL if it was packed by hand, and stays as it is */
    const struct pim_insn *count;     /* the atom that says how often the operation repeats */
    enum pim_flow flow;
    size_t target; /* a block, or PIPELINE_ELSEWHERE */
};

/* Control enters at the first step and leaves at the last. It is either a run of
   operations or a single step that stays. */
struct block {
    struct step *steps;
    size_t count;
    bool takes_wait_before, takes_wait_after; /* within a macro that stays, there is no room */
    bool is_target;
    uint32_t depth; /* how many loops it is in */
    size_t rank;    /* its place in ORDER */
};

/* Statements FIRST to LAST, and the blocks that they make. */
struct passage {
    size_t first, last;
    size_t first_block, block_count;
    bool is_rewritable; /* otherwise only waits may be put around it */
};

struct program {
    const struct pim_machine *machine;
    struct device_program device;
    struct source source;
    VECTOR(struct block) blocks; /* in the order that the assembler reached them */
    VECTOR(struct passage) passages;
    const struct block **order; /* by section and offset */
};

bool program_read(struct arena *arena, const struct assemble_options *options,
                  const struct file *file, struct program *program, struct diagnostics *diag);

static inline uint32_t block_section(const struct block *block)
{
    return block->steps->instruction->section;
}

/* macros.c: the last statement of what starts at FIRST, which is FIRST unless it is repeated. */
size_t construct_end(const struct source *source, size_t first);

/* Does that do nothing but make instructions, so that they can stand in its place? */
bool construct_is_plain(const struct source *source, size_t first);

/* targets.c: fills in the order, each step's target and each block's depth. */
void targets_find(struct arena *arena, struct program *program);

/* Reports each operand that counts on words staying where they are. */
bool targets_can_move(struct arena *arena, const struct program *program, struct diagnostics *diag);

#endif
