/* What a trial depends on: tools, sources, headers, libraries and options. Their
   digest is the trial's key, so a result is found again only while all are the same. */

#ifndef DRIVER_SWEEP_INPUTS_H
#define DRIVER_SWEEP_INPUTS_H

#include "driver/sweep/watch.h"
#include "driver/trial.h"

struct inputs {
    struct request *request;
    struct digest common; /* of what every trial has */
    struct map sources;   /* by the compiler's arguments */
    struct watch watch;
};

struct keys {
    const char *trial;
    struct digest run;   /* lacks what only shapes the program, whose own bytes can stand for it */
    const char *trouble; /* why the sources cannot be told, or NULL */
};

bool inputs_start(struct inputs *inputs, struct request *request);
bool inputs_keys(struct inputs *inputs, const struct trial *trial, struct keys *keys);

#endif
