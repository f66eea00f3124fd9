/* SPDX-License-Identifier: MIT */
/* RVU's way back to the host: one lane into a general or an xmm register. */

#include "config.h"

#include "sim/runtime/host.h"
#include "sim/runtime/site.h"

enum { DESTINATION, SOURCE, POSITION };

MEANING(rvu_extract)
{
    const struct pim_insn *insn = &execution->site->insn;
    const bool is_xmm = insn->opcode->format->operands[DESTINATION]->type->kind == PIM_HOST_XMM;
    const uint64_t lane = *(const uint64_t *)execution->operands[POSITION] % execution->lanes;
    const uint8_t *source = execution->operands[SOURCE];

    memset(execution->operands[DESTINATION], 0, is_xmm ? HOST_XMM_BYTES : sizeof(uint64_t));
    memcpy(execution->operands[DESTINATION], source + lane * insn->lane_bytes, insn->lane_bytes);
}
