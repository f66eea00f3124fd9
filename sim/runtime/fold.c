/* SPDX-License-Identifier: MIT */
/* A fold applies another entry's meaning to the lower and upper halves of its
   source, again and again. The order is fixed, so a floating-point sum has the same
   bits on every host. Both entries list their result first, and then their sources. */

#include "config.h"

#include "sim/runtime/fold.h"

#include "sim/runtime/site.h"

void pimsim_fold(struct execution *execution)
{
    const struct site *site = execution->site;
    const size_t lane_bytes = site->insn.lane_bytes, bytes = execution->lanes * lane_bytes;
    uint8_t *result = execution->operands[0];
    if (bytes == 0)
        return;

    memmove(result, execution->operands[1], bytes);
    size_t left = execution->lanes;
    for (size_t half = site->lanes / 2; half > 0; half /= 2) {
        if (left <= half)
            continue;
        struct execution step = {.operands = {result, result, result + half * lane_bytes},
                                 .lanes = left - half};
        site->folded(&step);
        left = half;
    }
    memset(result + lane_bytes, 0, bytes - lane_bytes);
}
