/* What each operation of a block asks of those before it. */

#ifndef OPT_PACK_DEPEND_H
#define OPT_PACK_DEPEND_H

#include "opt/pack/program.h"

/* From the weakest to the strongest. */
enum order {
    ORDER_FREE,
    ORDER_NOT_BEFORE, /* the later one may share the earlier one's word */
    ORDER_LATER_SLOT, /* if it is in a later slot */
    ORDER_LATER_WORD
};

struct edge {
    enum order order;
    uint32_t cycles; /* the least between the starts of their words */
    uint32_t stall;  /* how long after that start the hardware is likely to keep it waiting */
};

struct graph {
    const struct block *block;
    struct edge *edges;
    uint32_t horizon; /* the most cycles that any edge asks for */
};

struct graph graph_build(struct arena *arena, const struct pim_machine *machine,
                         const struct block *block);

/* EARLIER must be less than LATER. Both count the block's steps. */
static inline struct edge *graph_edge(const struct graph *graph, size_t earlier, size_t later)
{
    return &graph->edges[later * (later - 1) / 2 + earlier];
}

#endif
