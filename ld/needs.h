/* Finding out what must be added to the user's command. */

#ifndef LD_NEEDS_H
#define LD_NEEDS_H

#include "ld/command.h"
#include "ld/inputs.h"
#include "ld/meanings.h"

/* Start one as {cli, request}. */
struct needs {
    struct cli *cli;
    const struct request *request;
    struct additions additions;
    struct meanings meanings;
    bool has_code_to_place; /* placing is asked for, and the output or a library has PIM code */
};

/* From the objects on the command line, before any link. */
void needs_guess(struct needs *needs);
void needs_add_simulator(struct needs *needs);

/* Each of these is true if it adds something, so that the link must be run again. */
bool needs_learn_from_complaints(struct needs *needs, const char *complaints);
bool needs_learn_from_output(struct needs *needs, const char *path, const struct trace *trace,
                             const char *complaints);
bool needs_add_placed_heap(struct needs *needs, bool may_wrap_allocators);

#endif
