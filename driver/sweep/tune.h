/* Searching for each loop's best options on the simulator. */

#ifndef DRIVER_SWEEP_TUNE_H
#define DRIVER_SWEEP_TUNE_H

#include "driver/request.h"

/* Returns the exit status. */
int tune(struct request *request);

#endif
