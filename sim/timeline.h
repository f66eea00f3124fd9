/* --timeline: a run in the Trace Event format, which Perfetto opens. */

#ifndef SIM_TIMELINE_H
#define SIM_TIMELINE_H

#include "sim/run.h"

struct timeline *timeline_start(struct run *run);
void timeline_add(struct timeline *timeline, const struct channel_event *logged);
bool timeline_write(struct timeline *timeline, const char *path);

#endif
