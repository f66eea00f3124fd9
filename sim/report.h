/* A run's figures, and the two forms that they are shown in (doc/pim-sim.md). */

#ifndef SIM_REPORT_H
#define SIM_REPORT_H

#include "sim/run.h"

struct report {
    const char *machine, *region;
    int exit_status, signal;
    uint64_t region_calls;
    uint64_t instructions, bytes_read, bytes_written, remote_bytes;

    size_t vault_count;
    struct vault_figures {
        uint64_t bytes, operations;
    } * vaults;

    /* The busiest first. */
    VECTOR(struct function_figures *) functions;
};

struct function_figures {
    const char *name;
    uint64_t instructions;
};

struct report make_report(struct run *run);
void print_report(const struct report *report, FILE *stream);
bool write_json_report(const struct report *report, const char *path, struct diagnostics *diag);

#endif
