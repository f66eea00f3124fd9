/* Assembling mixed host and PIM source. GNU as does the x86 and the macros;
   each PIM instruction becomes an issue site and a record (libisa/fat.h). */

#ifndef LIBASM_ASSEMBLE_H
#define LIBASM_ASSEMBLE_H

#include "support/file.h"
#include "target/target.h"

enum { ASSEMBLE_OPTION_INCLUDE = 1100, ASSEMBLE_OPTION_DEFSYM, ASSEMBLE_OPTION_SYNTAX };

/* Rows for a tool's table of options. */
// clang-format off
#define ASSEMBLE_OPTIONS                                                                           \
    {ASSEMBLE_OPTION_INCLUDE, "-I", "DIRECTORY", "look there for included files"},                 \
    {ASSEMBLE_OPTION_DEFSYM, "--defsym", "NAME=VALUE", "define a symbol"},                         \
    {ASSEMBLE_OPTION_SYNTAX, "--syntax", "att|intel", "the syntax at the top of the file"}
// clang-format on

struct assemble_options {
    const struct target *target;
    bool syntax_given;
    enum pim_syntax syntax;
    string_list include_directories; /* -I */
    string_list definitions;         /* --defsym NAME=VALUE */
    string_list host_options;        /* the rest, for GNU as */
    const char *output;              /* the object's name, for the rule that --MD writes */
};

struct assembly {
    struct file object;
    struct file printed; /* by .print, or as a listing */
};

/* Notes the option that cli_next just returned; false if it is none of ASSEMBLE_OPTIONS. */
bool assemble_option(struct assemble_options *options, struct cli *cli, int id);

/* Assembles the files at PATHS, one after another, into one object in memory. */
bool assemble_files(struct arena *arena, const struct assemble_options *options,
                    const string_list *paths, struct assembly *assembly, struct diagnostics *diag);

#endif
