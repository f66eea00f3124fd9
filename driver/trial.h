/* A trial: one program, built for the host alone or for PIM, and run in the model. */

#ifndef DRIVER_TRIAL_H
#define DRIVER_TRIAL_H

#include "driver/comparison.h"
#include "driver/request.h"

struct trial {
    struct setup setup;
    bool offloads;
};

/* What pim-cc and pim-sim are told, apart from the names of temporary files. So a
   baseline's arguments lack the options that only the PIM version gets. */
string_list trial_cc_arguments(struct arena *arena, const struct trial *trial);
string_list trial_sim_arguments(struct request *request, const struct trial *trial);

/* What the tools say is appended to SAID, or shown at once if that is NULL. */
bool trial_build(struct request *request, const struct trial *trial, const char *program,
                 struct text *said);

/* What pim-sim says is appended to SAID. */
bool trial_simulate(struct request *request, const struct trial *trial, const char *program,
                    struct run *run, struct text *said);

/* Refuses a run that has nothing to time. */
bool trial_check_region(struct request *request, const struct run *run);

#endif
