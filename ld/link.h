/* The link: have cc make the output, then check it and merge its notes. */

#ifndef LD_LINK_H
#define LD_LINK_H

#include "ld/request.h"

/* PATH is a regular file, or will be. After a failure the caller must remove it. */
bool link_run(struct cli *cli, const struct request *request, const char *path);

#endif
