/* The files that a link really took, from the linker's own trace. */

#ifndef LD_INPUTS_H
#define LD_INPUTS_H

#include "libobj/notes.h"
#include "libobj/traits.h"

struct trace {
    VECTOR(struct traced_file {
        const char *path;
        const char *member; /* or NULL */
    }) files;
    bool has_other_text;
};

struct trace trace_parse(struct arena *arena, const char *text);

struct input {
    const char *name; /* a member's is "archive(member)" */
    isa_notes notes;
};

typedef VECTOR(struct input) input_list;

/* Appends the shared libraries that the output NEEDS. */
void inputs_add_libraries(struct arena *arena, const struct trace *trace, const string_list *needs,
                          input_list *inputs, struct diagnostics *diag);

/* Calls VISIT for each object, pulled member and shared library. Its IMAGE is NULL if the
   file holds code in some other form, or is gone. */
typedef void input_visitor(const struct image *image, const struct traced_file *file, void *data);
void inputs_visit(struct arena *arena, const struct trace *trace, input_visitor *visit, void *data);

/* Appends the objects and archive members. This reads whole archives, so it is
   for when the output shows that something is amiss. */
void inputs_add_objects(struct arena *arena, const struct trace *trace, input_list *inputs,
                        struct diagnostics *diag);

#endif
