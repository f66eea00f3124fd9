/* What the host's files have to do with the device's symbols. */

#ifndef LD_DEVICE_HOST_H
#define LD_DEVICE_HOST_H

#include "ld/device/program.h"
#include "ld/device/stand-in.h"

/* Notes which of them the host defines, uses and keeps, from the trial link at PATH and the
   files in its TRACE. Reports duplicates, and calls of kernels. */
void host_compare(struct program *program, const struct stand_ins *stand_ins,
                  const struct trace *trace, const char *path);

/* Reports the calls in the linked OUTPUT of kernels in the shared LIBRARIES that it needs. */
void host_check_library_calls(struct arena *arena, const struct image *output,
                              const input_list *libraries, struct diagnostics *diag);

#endif
