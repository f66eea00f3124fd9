/* Assembling mixed host and PIM source. GNU as does the x86 and the macros;
   each PIM instruction becomes an issue site and a record (libisa/fat.h). */

#ifndef LIBASM_ASSEMBLE_H
#define LIBASM_ASSEMBLE_H

#include "support/file.h"
#include "target/target.h"

struct assemble_options {
    const struct target *target;
    bool syntax_given;
    enum pim_syntax syntax;
    string_list include_directories; /* -I */
    string_list definitions;         /* --defsym NAME=VALUE */
    string_list host_options;        /* the rest, for GNU as */
};

#endif
