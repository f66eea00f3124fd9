/* SPDX-License-Identifier: MIT */
/* Sets up the models of this process. */

#include "config.h"

#include "sim/runtime/timing.h"

#include "sim/runtime/account.h"
#include "sim/runtime/session.h"
#include "sim/runtime/system.h"

struct timing pimsim_timing;

void pimsim_start_timing(void)
{
    static struct core_counters counters;
    const struct pim_machine *machine = &pimsim_channel->machine;
    if (pimsim_channel->is_functional)
        return;
    pimsim_timing.cube = pimsim_map(sizeof(struct cube));
    pimsim_timing.vpus = pimsim_map(sizeof(struct vpus));
    pimsim_cube_init(pimsim_timing.cube, machine);
    pimsim_vpus_init(pimsim_timing.vpus, machine);
    pimsim_timing.core =
        core_init(pimsim_map(core_size(machine)), machine, pimsim_timing.cube, &counters);
    pimsim_timing.is_counted = true;
    pimsim_start_account();
}
