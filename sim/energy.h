/* Energy is estimated after the run: each count times its parameter, and each standing
   power times the run's time. */

#ifndef SIM_ENERGY_H
#define SIM_ENERGY_H

#include "sim/channel.h"

enum energy_part {
    ENERGY_DRAM,
    ENERGY_LINKS,
    ENERGY_CROSSBAR,
    ENERGY_VPUS,
    ENERGY_HOST,   /* 0 unless the host is modelled */
    ENERGY_DEVICE, /* one apart from the cube, which prices its own work */
    ENERGY_LANES,
    ENERGY_PARTS
};

struct energy {
    double total_nj, part_nj[ENERGY_PARTS];
};

extern const struct energy_name {
    const char *key, *words;
} energy_names[ENERGY_PARTS];

struct energy estimate_energy(const struct pim_machine *machine, const struct activity *activity,
                              const struct channel_host *host, uint64_t time_ps);
void add_device_energy(struct energy *energy, double fj);
void add_lane_energy(struct energy *energy, const struct pim_machine *machine,
                     const struct lane_figures *lanes);

#endif
