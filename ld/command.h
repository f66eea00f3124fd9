/* Running cc once: the user's arguments, and what pim-ld has found that they need. */

#ifndef LD_COMMAND_H
#define LD_COMMAND_H

#include "ld/request.h"

struct additions {
    bool simulator, cxx_library, fixed_addresses;
    bool placed_heap;
    bool captured_output; /* even if it is not traced */
    const char *script;   /* a path, or NULL: it places static arrays */
    string_list objects;  /* the meanings of users' descriptions, which may call libm */
};

struct outcome {
    bool succeeded;
    int status;
    const char *printed, *errors; /* cc's two streams */
};

/* Links to OUTPUT. If TRACED, the linker lists the files that it takes, and
   standard output is captured. False only if cc could not be run. */
bool command_run(struct cli *cli, const struct request *request, struct additions additions,
                 const char *output, bool traced, struct outcome *outcome);

/* Picks the compiler, and makes sure that it does not lead back here. */
bool command_prepare(struct cli *cli);

/* TEXT of the linker's, less each line that has WORD. */
const char *without_lines(struct arena *arena, const char *text, const char *word);

#endif
