/* An object, a program, a shared library or an archive, read through libbfd so
   that it reads as it does in binutils.

   Each part is loaded when it is first asked for. One that is damaged is
   reported, once, and then reads as empty. */

#ifndef LIBOBJ_OBJECT_H
#define LIBOBJ_OBJECT_H

#include "libobj/descriptions.h"
#include "libobj/image.h"

#include <bfd.h>

struct object {
    const char *name; /* a member's is "archive(member)" */
    bool is_archive;
    bfd *bfd;
    struct image image;            /* its ELF is NULL unless the file is for the host */
    struct arena arena;            /* lasts until the object is closed */
    description_list descriptions; /* see object_descriptions */
    bool has_read_descriptions;
    struct diagnostics *diag;

    struct symbols *symbols;
    struct relocations *dynamic_relocations;
};

/* What has been loaded of one section. */
struct section_cache {
    bool is_loaded;
    uint8_t *bytes;
    struct relocations *relocations;
    const struct symbol **symbols; /* by address */
    size_t symbol_count;
};

/* NAME is what diagnostics call the file at PATH. Close it only if this succeeds. */
bool object_open(struct object *object, const char *path, const char *name,
                 struct diagnostics *diag);
void object_close(struct object *object);

/* Calls VISIT on each member, in order. One that cannot be read is reported and skipped. */
void object_each_member(struct object *archive, void (*visit)(struct object *member, void *data),
                        void *data);

/* The path of the file that holds its bytes, which start at OFFSET there. */
const char *object_container(const struct object *object, uint64_t *offset);

/* The users' descriptions that the file records, read at the first call. */
const description_list *object_descriptions(struct object *object);

/* Is it a program or a shared library? */
bool object_is_linked(const struct object *object);

struct section_cache *object_section_cache(struct object *object, asection *section);

/* NULL if the section has no contents in the file. */
const uint8_t *object_section_bytes(struct object *object, asection *section);

/* The section of a linked file that is loaded at ADDRESS, or NULL. */
asection *object_section_at(struct object *object, uint64_t address);

/* Brackets calls to libbfd, which carries on after some damage and only
   complains. The second reports the damage, in WHAT, if it did or if !OK. */
void object_begin_reading(void);
bool object_end_reading(struct object *object, bool ok, const char *what);

#endif
