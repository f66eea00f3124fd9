/* The files that have gone into keys. Each is read once, and can then be watched for
   a change, which would make those keys untrue. */

#ifndef DRIVER_SWEEP_WATCH_H
#define DRIVER_SWEEP_WATCH_H

#include "support/digest.h"
#include "support/file.h"
#include "support/map.h"

/* Start one as {.by_path.arena = arena}. */
struct watch {
    struct map by_path;
    VECTOR(const struct watched_file *) files;
};

/* Tools, which are large, count by size and date, as ccache counts a compiler. */
enum judged_by { BY_BYTES, BY_DATE };

/* Adds the file to DIGEST. False, and adds nothing, unless it is a regular one. */
bool watch_add(struct watch *watch, const char *path, enum judged_by how, struct digest *digest);
/* The same for the first file of that NAME in the DIRECTORIES. */
void watch_add_first(struct watch *watch, const string_list *directories, const char *name,
                     enum judged_by how, struct digest *digest);

/* A file that has been written since it was added; NULL if there is none. */
const char *watch_find_changed(const struct watch *watch);

/* Text that changes whenever the file is written, a digest of its bytes, and those bytes. All
   are empty unless it is a regular file; the build or the run will then report that. */
const char *file_stamp(struct arena *arena, const char *path);
const char *file_digest(struct arena *arena, const char *path);
struct file file_or_nothing(struct arena *arena, const char *path);

#endif
