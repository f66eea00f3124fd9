/* A run's figures, and the forms that they are shown in (doc/pim-sim.md). */

#ifndef SIM_REPORT_H
#define SIM_REPORT_H

#include "sim/energy.h"
#include "sim/findings.h"
#include "sim/launched.h"
#include "sim/run.h"
#include "sim/units.h"

#include <jansson.h>

/* Scripts depend on the keys. */
extern const struct cause_name {
    const char *key, *words;
} cause_names[CAUSE_COUNT];

/* What the run, or some of its code, did. */
struct cost {
    uint64_t pim_instructions, host_instructions;
    uint64_t time_ps, cause_ps[CAUSE_COUNT];
};

struct function_figures {
    const char *name;
    struct cost cost;
};

struct site_figures {
    const char *fingerprint; /* of its file */
    uint64_t address, executions;
    bool is_host;
    struct cost cost;
    size_t entry; /* one of the channel's for it */
};

/* An instruction of a hot loop, or else a run of them that is left out. */
struct listed_line {
    uint64_t address, omitted;
    bool is_host;
    const char *text;
    const struct site_figures *site; /* that it is part of, or NULL */
    struct place place;              /* its file is NULL if it is not known */
    string_list source;              /* if the place is not that of the line before */
};

struct loop_figures {
    const char *function;
    bool is_loop; /* or else the part of the function that is in none */
    struct cost cost;
    VECTOR(struct listed_line) lines;
};

typedef VECTOR(struct loop_figures) loop_list;

/* A function without probes that probed code called. */
struct callee_figures {
    const char *name; /* empty for calls through a pointer */
    uint64_t calls;
    bool is_charged;
};

struct vault_figures {
    uint64_t bytes;     /* that were asked for */
    uint64_t bus_bytes; /* in whole bursts */
    uint64_t operations;
};

struct replay_figures {
    uint64_t reads, writes, read_latency_ps; /* the sum over all reads */
    uint64_t request_bytes, outstanding;
};

struct report {
    const struct target *target;
    const struct replay_figures *replay; /* or NULL */
    const char *replayed_isa;            /* if a trace of its instructions was replayed, or NULL */
    const char *region;                  /* or NULL */
    uint64_t region_calls;
    int exit_status, signal;
    bool is_timed;
    uint32_t threads, processes;

    struct cost total;
    uint64_t bytes_read, bytes_written, remote_bytes, computed_bytes;
    struct channel_host host;
    struct energy energy;
    struct launched launched;
    const finding_list *findings; /* NULL without --check */

    size_t vault_count;
    struct vault_figures *vaults;
    VECTOR(struct function_figures *) functions; /* the costliest first */
    VECTOR(struct callee_figures) callees;       /* the commonest first */
    VECTOR(struct site_figures) sites;           /* by file and address */
};

/* report.c */
struct report make_report(struct run *run);
struct cost site_cost(const struct channel_site *site);
void add_cost(struct cost *sum, const struct cost *cost);
uint64_t site_instructions(const struct site_figures *site); /* in one execution */

/* The cause with the most time, or CAUSE_COUNT if none has any. */
enum stall_cause chief_cause(const struct cost *cost);

/* In GB/s, over all vaults. */
double report_bandwidth(const struct report *report);
double peak_bandwidth(const struct pim_machine *machine);

/* The mean vault's bytes over the busiest one's: 1 if all have the same, 0 if all have none. */
double report_balance(const struct report *report);

/* report-table.c */
const char *report_table(const struct report *report, struct arena *arena);

/* loops.c: the costliest first. */
loop_list hot_loops(struct run *run, const struct report *report);

/* report-json.c. LOOPS may be NULL. The caller releases the result. */
json_t *report_json(const struct report *report, const loop_list *loops, struct arena *arena);

#endif
