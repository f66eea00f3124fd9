/* What a trial depends on: tools, sources, headers, libraries and options. Their
   digest is the trial's key, so a result is found again only while all are the same. */

#ifndef DRIVER_SWEEP_INPUTS_H
#define DRIVER_SWEEP_INPUTS_H

#include "driver/trial.h"
#include "support/digest.h"
#include "support/map.h"

struct inputs {
    struct request *request;
    struct digest common; /* of what every trial has */
    struct map sources;   /* by the compiler's arguments */
    struct map files;     /* by path */
    VECTOR(const struct input_file *) watched;
};

struct keys {
    const char *trial;
    struct digest run;   /* lacks what only shapes the program, whose own bytes can stand for it */
    const char *trouble; /* why the sources cannot be told, or NULL */
};

bool inputs_start(struct inputs *inputs, struct request *request);
bool inputs_keys(struct inputs *inputs, const struct trial *trial, struct keys *keys);

/* A file that has been written since it went into a key; NULL if there is none. */
const char *inputs_changed(const struct inputs *inputs);

/* Text that changes whenever the file is written, and a digest of its bytes. Both are
   empty unless PATH is a regular file. */
const char *file_stamp(struct arena *arena, const char *path);
const char *file_digest(struct arena *arena, const char *path);

#endif
