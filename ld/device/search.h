/* Finds the device objects, and the archives that hold any, among a link's arguments. */

#ifndef LD_DEVICE_SEARCH_H
#define LD_DEVICE_SEARCH_H

#include "ld/request.h"

struct device_file {
    size_t argument; /* the index of the one that names it */
    const char *path;
    bool is_archive;
};

typedef VECTOR(struct device_file) device_files;

/* Libraries are looked for where -L says, and then in the compiler's own directories if
   THOROUGH, which takes a run of the compiler. */
device_files search_device_files(struct arena *arena, const struct request *request, bool thorough);

#endif
