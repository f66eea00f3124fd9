/* The steps of flow_build, in order. */

#ifndef OPT_FLOW_PASSES_H
#define OPT_FLOW_PASSES_H

#include "opt/flow.h"

/* What is known of one instruction before there are blocks. */
struct mark {
    enum x86_control control;
    struct mark *target; /* of its branch or jump, if that is in sight */
    bool is_target, is_entry, is_labelled;
    bool starts_function;
    const char *function; /* that it starts, if that has a name */
    struct block *block;  /* that it starts */
};

/* For each section, one mark for each instruction. */
struct mark **flow_mark_targets(struct arena *arena, const struct survey *survey);

void flow_find_blocks(struct arena *arena, struct flow *flow, struct mark *const *marks);

/* The reachable blocks, in reverse postorder. */
struct block_order {
    struct block **blocks;
    size_t count;
};

struct block_order flow_find_dominators(struct arena *arena, const struct flow *flow);
void flow_find_loops(struct arena *arena, struct flow *flow, struct block_order order);
void flow_find_liveness(struct arena *arena, const struct flow *flow, struct block_order order,
                        const char *void_functions);

#endif
