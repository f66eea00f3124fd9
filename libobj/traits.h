/* What a link must know of an ELF file, besides its notes. */

#ifndef LIBOBJ_TRAITS_H
#define LIBOBJ_TRAITS_H

#include "libobj/image.h"

struct traits {
    bool is_relocatable;
    bool issues;          /* it leaves the simulator's entry undefined */
    bool calls_simulator; /* it is linked, and leaves any name of the simulator undefined */
    bool needs_cxx;       /* it leaves a name of the C++ run-time undefined */
    bool executes_stack;  /* its stack note says so */
    const char *soname;   /* or NULL */
    string_list needed;
};

/* All that libpimsim offers a program; ends with NULL. */
extern const char *const simulator_names[];

struct traits traits_read(struct arena *arena, const struct image *image);

#endif
