/* SPDX-License-Identifier: MIT */
/* Model addresses. An address's low bits choose its vault, but address-space
   randomisation and the size of the environment move them. So the model counts each
   address from the start of its image, heap, mappings or stack, and gives each of
   those a range of its own. */

#ifndef SIM_RUNTIME_LAYOUT_H
#define SIM_RUNTIME_LAYOUT_H

#include "sim/runtime/context.h"

void pimsim_survey_layout(void);

uint64_t pimsim_model_address(const struct context *context, uintptr_t address);

#endif
