/* SPDX-License-Identifier: MIT */
/* The timed half of accounting. Only account.c calls it. */

#ifndef SIM_RUNTIME_CHARGE_H
#define SIM_RUNTIME_CHARGE_H

#include "sim/runtime/site.h"

/* Describes a site to the model of the VPUs. */
void pimsim_prepare_charge(struct site *site);

/* Takes one execution, whose accesses have their model addresses, through the models. */
void pimsim_charge(const struct execution *execution);

#endif
