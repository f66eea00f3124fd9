/* What the user asked pim-compare to do. */

#ifndef DRIVER_REQUEST_H
#define DRIVER_REQUEST_H

#include "driver/tool.h"

enum { STATUS_DIFFERENT = 1, STATUS_TROUBLE = 2 };

/* One of HANDED_OPTIONS. */
struct handed {
    int id;
    const char *name;  /* without dashes */
    const char *value; /* NULL for a flag */
};

/* All that decides how one program is built and run. */
struct setup {
    VECTOR(struct handed) options;
    string_list cc_arguments, program_arguments;
    const char *tuning; /* the text of a tuning file that is on trial, or NULL */
};

struct request {
    struct cli cli;
    struct setup setup;
    const char *region, *input;
    uint64_t timeout_seconds; /* for each build and each run; 0 for none */
    const char *json, *csv, *html;
    bool verbose, has_results; /* those files are written, though some points may have failed */

    string_list varied; /* each KEY=A,B,C */
    const char *tuned;  /* the file that --tune writes, or NULL */
    const char *store;
    uint64_t jobs, only_job; /* ONLY_JOB is 0 for all of them */
    bool prints_jobs, collects, hides_progress;
    string_list for_jobs; /* the options that a job's command line repeats */
};

extern const struct cli_tool compare_tool;

bool read_request(struct request *request);

/* The row of HANDED_OPTIONS with this name, which has no dashes; NULL if there is none. */
const struct cli_option *find_handed(const char *name);

/* As "PREFIXname=value". */
const char *spell_handed(struct arena *arena, const struct handed *option, const char *prefix);

/* A copy whose lists can change without touching the original's. */
struct setup copy_setup(struct arena *arena, const struct setup *setup);
void remove_handed(struct setup *setup, const char *name);

/* Refuses an argument for pim-cc that would not leave a program to run. */
bool check_cc_argument(const char *argument, struct diagnostics *diag);

/* Refuses an output that would overwrite PATH. */
void spare_input(struct request *request, const char *path);

#endif
