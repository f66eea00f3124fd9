/* What pim-objdump is asked to show, and how. */

#ifndef OBJDUMP_OPTIONS_H
#define OBJDUMP_OPTIONS_H

#include "target/target.h"

/* Names that the user picked out. Each must turn up in some file. */
typedef VECTOR(struct choice {
    const char *name;
    bool was_found;
}) choice_list;

struct options {
    bool file_header, section_headers, symbols, dynamic_symbols;
    bool relocations, dynamic_relocations, contents, code, all_as_code;

    bool line_numbers, source, demangle, wide, show_zeros, hide_bytes, raw_sites;
    enum pim_syntax syntax;
    const char *host_options; /* for libopcodes */
    uint64_t start, stop;     /* addresses */
    choice_list sections, functions;
    string_list source_directories, files;
    struct annotations *annotations; /* or NULL */
    struct target target;
};

extern const struct cli_tool objdump_tool;

/* Mistakes are reported in CLI's diagnostics. */
void options_read(struct options *options, struct cli *cli);

/* Is NAME among CHOICES? If so, it has now been found. */
bool choices_find(const choice_list *choices, const char *name);

/* Does -j let this section be shown? */
bool options_show_section(const struct options *options, const char *name);

#endif
