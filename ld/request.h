/* The user's command line, respelt for cc, and the few facts in it that matter here. */

#ifndef LD_REQUEST_H
#define LD_REQUEST_H

#include "target/target.h"

struct request {
    string_list arguments; /* in the user's order, without the output */
    string_list files;     /* the arguments that may name inputs */
    const char *output, *map, *dependencies;
    const char *standard_input; /* a copy that can be read again, or NULL */
    struct target target;

    bool has_inputs;
    bool relocatable, shared, is_static;
    bool states_pie, states_stack; /* either way */
    bool traces, places;
    bool collects, prints_collected, prints_map, allows_duplicates;
    bool lays_out;          /* by a script, an address or a definition of its own */
    bool chooses_libraries; /* the C++ library is named, or no default library is wanted */
    bool static_cxx_library, llvm_cxx_library;
};

extern const struct cli_tool ld_tool;

/* Mistakes are reported in CLI's diagnostics. */
void request_read(struct request *request, struct cli *cli);

/* Is PATH a device or a pipe, which cannot be read back? */
bool is_stream(const char *path);

#endif
