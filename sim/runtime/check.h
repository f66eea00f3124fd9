/* SPDX-License-Identifier: MIT */
/* The program's end of --check, which finds reads of registers that hold nothing. */

#ifndef SIM_RUNTIME_CHECK_H
#define SIM_RUNTIME_CHECK_H

#include "sim/runtime/site.h"

/* Puts the check in front of a decoded site's meaning. */
void pimsim_check_site(struct site *site);

/* Adds an operand to the registers that FINDING names, unless it is among them. */
void pimsim_name_register(struct channel_finding *finding, const struct pim_insn *insn,
                          size_t operand);

void pimsim_report_finding(const struct channel_finding *finding);

#endif
