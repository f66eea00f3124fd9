/* Jumps that new code between them and their targets would break. */

#ifndef OPT_LOOP_JUMPS_H
#define OPT_LOOP_JUMPS_H

#include "opt/flow.h"

/* By block: does its function have a jump such as "jne .+6", or one spelt in bytes? */
const bool *find_counted_jumps(struct arena *arena, const struct flow *flow);

/* Could code at the start of BLOCK put a target out of the reach of a "loop" or a "jrcxz"? */
bool is_near_short_jump(const struct block *block);

#endif
