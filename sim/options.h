/* pim-sim's command line. What the run itself needs goes straight into struct run. */

#ifndef SIM_OPTIONS_H
#define SIM_OPTIONS_H

#include "sim/run.h"
#include "sim/write-requests.h"

/* A path that was not given is NULL. */
struct options {
    const char *report, *json, *html, *trace, *timeline, *memory_trace, *replay;
    enum request_format format;
    uint64_t request_bytes, outstanding;
    bool annotates, traces, hides_progress, has_format;
};

extern const struct cli_tool sim_tool;

bool read_options(struct cli *cli, struct options *options, struct run *run);

#endif
