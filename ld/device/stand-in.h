/* Which members an archive yields depends on the host's symbols and the device's alike,
   and on all the host linker's options. So that linker is never shown a device object, but
   a host object in its place that defines and wants the same names. */

#ifndef LD_DEVICE_STAND_IN_H
#define LD_DEVICE_STAND_IN_H

#include "ld/device/archive.h"
#include "ld/device/search.h"
#include "ld/inputs.h"
#include "libobj/device.h"
#include "support/map.h"

/* Where a trial link puts what the stand-ins define. */
#define STAND_IN_SECTION ".pim.stand_in"

enum stand_in_use {
    STAND_IN_TRIAL, /* it mirrors its object's references, to show what a link takes and keeps */
    STAND_IN_FINAL  /* it pulls the same members, but is empty and yields to the image */
};

struct stand_in {
    struct device_object object;
    const char *alias; /* its path, or its name in the copy of its archive */
    const char *name;  /* what that stands for */
    bool is_taken;
};

struct renaming {
    const char *from, *to;
};

struct stand_ins {
    struct arena *arena;
    const struct request *original;
    string_list arguments;  /* its own, with the stand-ins among them */
    struct request request; /* for the use that they were last written for */

    VECTOR(struct stand_in *) objects; /* those that are not members */
    VECTOR(struct archive_copy *) archives;
    struct map by_alias;
    VECTOR(struct renaming) renamings;
};

bool stand_ins_read(struct stand_ins *stand_ins, struct arena *arena, const struct request *request,
                    const device_files *files, struct diagnostics *diag);

/* Writes their files, and sets the request. */
bool stand_ins_write(struct stand_ins *stand_ins, enum stand_in_use use, struct diagnostics *diag);

/* NULL if FILE is a true host file. */
struct stand_in *stand_in_of(const struct stand_ins *stand_ins, const struct traced_file *file);

void stand_ins_add_renaming(struct stand_ins *stand_ins, const char *from, const char *to);

/* TEXT with the user's names for temporary ones. */
const char *stand_ins_rename(const struct stand_ins *stand_ins, const char *text);

#endif
