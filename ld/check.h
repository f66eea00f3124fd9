/* What is done to a finished link: its files must agree, and their notes become one. */

#ifndef LD_CHECK_H
#define LD_CHECK_H

#include "ld/device/link.h"

/* IMAGE shows the output, which is at PATH. DEVICES may be NULL. */
bool check_output(struct cli *cli, const struct request *request, const struct trace *trace,
                  const struct device_link *devices, const struct image *image, const char *path);

#endif
