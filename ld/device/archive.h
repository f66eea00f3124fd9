/* Archives, member by member with their index, so that one can be written again with
   some members changed. libbfd would make an index of its own, and lose what a plug-in
   put there. */

#ifndef LD_DEVICE_ARCHIVE_H
#define LD_DEVICE_ARCHIVE_H

#include "support/file.h"

struct member {
    const char *name;
    const char *bytes;
    size_t length;
    size_t header;       /* its offset in the archive */
    string_list symbols; /* that the index gives it */
};

struct archive {
    VECTOR(struct member) members;
    bool has_index;
};

/* Is the file at PATH an archive, normal or thin, with a device object in it? This
   looks at little more than the members' headers. Damage is left to the host's linker. */
bool archive_has_device_object(struct arena *arena, const char *path);

bool archive_read(struct arena *arena, const char *path, struct archive *archive,
                  struct diagnostics *diag);

/* Writes a normal archive with an index. */
bool archive_write(struct arena *arena, const struct archive *archive, const char *path,
                   struct diagnostics *diag);

/* Is the file at PATH itself a device object? */
bool file_is_device_object(const char *path);

#endif
