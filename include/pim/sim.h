/* SPDX-License-Identifier: MIT */
/* What a program may ask the simulator that runs its PIM instructions. These are
   calls, so no PIM register keeps its value across them. */

#ifndef PIM_SIM_H
#define PIM_SIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Is pim-sim timing this run? Not if the program runs by itself, or with --functional. */
bool pim_sim_is_timed(void);

/* Reads a number of pim-sim's machine by its key in a machine file, such as "vaults". Without
   pim-sim the machine is the default one. Fails, leaving VALUE alone, if there is no such key. */
bool pim_sim_parameter(const char *key, uint32_t *value);

#ifdef __cplusplus
}
#endif

#endif
