/* SPDX-License-Identifier: MIT */
/* A machine: how many vaults and registers exist, and how long things take.
   A machine file is a list of KEY = VALUE lines. Each is applied over the
   default machine, so a file stays valid when later releases add parameters. */

#ifndef PIM_MACHINE_H
#define PIM_MACHINE_H

#include <pim/error.h>
#include <stdbool.h>
#include <stddef.h>

enum { PIM_MAX_UNITS = 32, PIM_NAME_SIZE = 64 };

struct pim_machine {
    char name[PIM_NAME_SIZE];
    uint32_t vaults, banks, block_bytes;
    struct {
        uint32_t registers, bytes, clock_mhz, remote_cycles;
    } vpu;
    uint32_t unit_count;
    struct pim_unit {
        char name[PIM_NAME_SIZE];
        uint32_t latency;
    } units[PIM_MAX_UNITS];
};

/* The machine files that are compiled in, ending with a NULL name; the default is first. */
extern const struct pim_machine_text {
    const char *name, *text;
} pim_builtin_machines[];

void pim_machine_default(struct pim_machine *machine);

/* Applies a machine file's text, or one KEY=VALUE, to MACHINE. */
bool pim_machine_apply(struct pim_machine *machine, const char *text, size_t length,
                       struct pim_error *error);

/* Are the parameters possible together? Call it after the last pim_machine_apply. */
bool pim_machine_check(const struct pim_machine *machine, struct pim_error *error);

/* Calls VISIT with the key of each parameter that MACHINE has. */
void pim_machine_each_key(const struct pim_machine *machine, void (*visit)(const char *, void *),
                          void *data);

/* Writes MACHINE as a machine file, as snprintf would, and returns the full length. */
size_t pim_machine_print(const struct pim_machine *machine, char *text, size_t size);

#endif
