/* From the models' picoseconds to the units that reports and traces use. */

#ifndef SIM_UNITS_H
#define SIM_UNITS_H

#include "sim/model/moments.h"

#include <pim/machine.h>

static inline double nanoseconds(uint64_t picoseconds)
{
    return (double)picoseconds / PS_PER_NS;
}

/* The most that one vault's bus carries, in GB/s, which is bytes a nanosecond. */
static inline double vault_bandwidth(const struct pim_machine *machine)
{
    return machine->dram.burst_bytes / nanoseconds(machine->dram.burst_ps);
}

#endif
