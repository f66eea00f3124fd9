/* One run of a program under pim-sim, which the parts of the tool share. */

#ifndef SIM_RUN_H
#define SIM_RUN_H

#include "sim/channel.h"
#include "sim/progress.h"
#include "support/map.h"
#include "target/target.h"

#include <stdio.h>

struct run {
    struct arena *arena;
    struct diagnostics *diag;
    struct target target;

    string_list command;
    const char *program; /* the path of the command's first word */
    const char *region;  /* or NULL */
    bool is_functional, checks;

    /* Each is NULL unless it was asked for. */
    FILE *trace;
    struct timeline *timeline;
    struct request_writer *requests;
    struct progress progress;
    unsigned vain_tries; /* of take_events */
    uint64_t answered;   /* so many of the first questions of --check are */

    struct channel *channel;
    int exit_status; /* as a shell gives it */
    int signal;      /* that ended the program, or 0 */

    /* What places.c has looked up. */
    struct sim_image *images[CHANNEL_MAX_IMAGES];
    struct map places;
};

/* How to watch the region, for the libpimsim of each release. */
struct region_plan {
    struct channel_region newest;
    struct channel_region_0_1 for_0_1;
};

/* find-program.c: the path of a command's first word; and whether PROGRAM can be run. */
const char *find_program(struct arena *arena, const char *name);
bool check_program(const struct run *run);

/* launch.c: runs it to its end, and leaves CHANNEL mapped. */
bool launch(struct run *run, const struct region_plan *region);

/* environment.c: pim-sim's own, with the channel's PATH added. */
char **program_environment(struct run *run, const char *path);

/* events.c: hands an event to the timeline and the memory trace. */
void record_event(struct run *run, const struct channel_event *event);

/* Records some of the channel's events, or all if the program HAS_ENDED. Might more be waiting? */
bool take_events(struct run *run, bool has_ended);

/* find-region.c */
#define INLINING_ADVICE "it may have been inlined; try __attribute__((noinline)) or -fno-inline"
bool find_region(struct run *run, struct region_plan *region);

/* print-trace.c */
void print_trace(struct run *run, const struct trace_record *record);

/* places.c: a site of the channel in the user's terms. */
struct site_place {
    const char *function, *instruction;
    struct place source; /* its file is the image's, and its line 0, without debugging data */
};

size_t site_count(const struct run *run);
const struct channel_site *site_entry(const struct run *run, size_t site);
struct object *site_object(struct run *run, size_t site);   /* its file; NULL if that is gone */
const char *site_fingerprint(struct run *run, size_t site); /* of that file, or NULL */
const struct device_code *site_code(struct run *run, size_t site); /* NULL unless a kernel's */
const char *site_function(struct run *run, size_t site);
const struct site_place *site_place(struct run *run, size_t site);
void close_images(struct run *run);

#endif
