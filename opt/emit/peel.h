/* Peeling to alignment. A VPU whose lanes straddle two blocks makes two requests, and each opens
   a row. So one chunk is cut short, to let the rest start where a block does. In a long loop
   they start where the vaults do too, and each VPU finds its lanes in its own vault. */

#ifndef OPT_EMIT_PEEL_H
#define OPT_EMIT_PEEL_H

#include "opt/emit/vector.h"

struct peel {
    expr position; /* in elements, of the stream that matters most at the lanes done */
    expr is_allowed, is_long;
    int64_t lanes, block; /* in a chunk and in a block */
    expr mask;            /* of the position, for chunks that run one at a time */
    int64_t granule;      /* chunks must hold multiples of this, unless accumulators are turned */
    expr phase;           /* if they are: a variable, the lanes done when they last were */
};

/* Writes what is decided once for the loop. False if it is not to be peeled. */
bool peel_start(struct vectors *vectors, expr total, struct peel *peel);

/* By how many lanes the next chunk should be cut short. */
expr peel_skew(const struct peel *peel);
/* Likewise for a loop that has WINDOW chunks under way in each of GROUPS groups of VPUs. */
expr peel_overlap_skew(const struct peel *peel, uint32_t groups, uint32_t window);
/* Must a chunk run on its own first, since the accumulators will have to be turned after it? */
expr peel_needs_turn(const struct peel *peel);

/* After any chunk that may have ended within an iteration of the input. */
void peel_turn_accumulators(struct vectors *vectors, const struct reductions *reductions,
                            const struct peel *peel);

#endif
