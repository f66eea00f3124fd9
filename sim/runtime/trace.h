/* SPDX-License-Identifier: MIT */
/* The program's end of --trace. */

#ifndef SIM_RUNTIME_TRACE_H
#define SIM_RUNTIME_TRACE_H

#include "sim/runtime/meaning.h"

void pimsim_trace(const struct execution *execution);

#endif
