/* A whole run in a fixed number of equal periods. When the run outgrows them, each
   pair becomes one that is twice as long. */

#ifndef SIM_PROFILE_H
#define SIM_PROFILE_H

#include "sim/channel.h"

enum { PROFILE_PERIODS = 512 };

enum traffic { TRAFFIC_READ, TRAFFIC_WRITTEN, TRAFFIC_HOST, TRAFFIC_KINDS };

struct profile {
    const struct pim_machine *machine;
    uint64_t period_ps, end_ps;
    struct period {
        double bytes[TRAFFIC_KINDS], vault_bytes[CUBE_MAX_VAULTS];
        bool has_site; /* that was at work as the period began */
        size_t site;
    } periods[PROFILE_PERIODS];
};

/* PROFILE must be all zeros. */
void profile_start(struct profile *profile, const struct pim_machine *machine);
void profile_add(struct profile *profile, const struct channel_event *event);

/* How many periods the run has reached. */
size_t profile_length(const struct profile *profile);

#endif
