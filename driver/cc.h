/* pim-cc: the compiler, then pim-opt, pim-as and pim-ld.

       source -> cc -S -> pim-opt -> pim-as -> pim-ld

   Whatever makes no code (-E, -M, questions about the compiler) is the compiler's
   business alone. */

#ifndef DRIVER_CC_H
#define DRIVER_CC_H

#include "driver/tool.h"
#include "opt/twin-name.h"
#include "support/file.h"
#include "support/map.h"
#include "target/target.h"

/* In the order in which they give way: -c -E preprocesses. */
enum goal { GOAL_LINK, GOAL_OBJECT, GOAL_ASSEMBLY, GOAL_NO_CODE };

enum input_kind {
    INPUT_OTHER,
    INPUT_HEADER,
    INPUT_SOURCE,
    INPUT_ASSEMBLY_WITH_CPP,
    INPUT_ASSEMBLY
};

struct input {
    const char *path;
    const char *language; /* from -x, or NULL */
    enum input_kind kind;
    size_t link_position; /* among the link's arguments, where a header is not */
};

struct job {
    struct cli cli;
    enum goal goal;
    const char *output;
    VECTOR(struct input) inputs;
    string_list verbatim; /* all but our own options */
    string_list for_compiler, for_opt, for_opt_reports, for_as, for_link;
    string_list for_device; /* in place of FOR_AS, for a launched ISA's assembly */
    struct target target;   /* it has no ISAs if the options name a bad one */

    const char *last_said;   /* by pim-opt */
    const char *tuning;      /* that option, or NULL */
    const char *saves_temps; /* that option, or NULL */
    bool tells_version, verbose, strict, remarks, profiles, offloads, offloads_all, is_clang;
    bool optimizes, has_debug_info, has_assembler_options, writes_side_files, saves_temps_here;
    bool weighs; /* the cost model decides what is offloaded */
    bool places, reassociates, never_fuses, hides_warnings;
    bool makes_dependencies, names_dependency_file, names_dependency_target;
};

/* One source file on its way. */
struct unit {
    struct job *job;
    const struct input *input;
    const char *assembly; /* the compiler's, or the input itself */
    const char *optimized;
    const char *summary; /* pim-opt's, of the assembly */
    const char *void_functions;
};

/* command-line.c */
extern const struct cli_tool cc_tool;
bool read_command_line(struct job *job);

/* files.c. Names that may be temporary are NULL on failure. */
const char *stem_of(struct arena *arena, const char *path);
const char *without_suffix(struct arena *arena, const char *path);
const char *scratch_file(struct job *job, const char *suffix);
/* What the compiler would put before ".gcno", say, for this input. */
const char *side_file_base(struct job *job, const struct input *input);
/* A file between two tools, which -save-temps keeps. */
const char *intermediate_file(struct job *job, const struct input *input, const char *suffix);
/* Fails in silence if PATH is NULL, which has been reported. */
bool write_text(struct job *job, const char *path, struct text text);
bool copy_file(struct job *job, const char *from, const char *to);

/* mend.c: in Intel syntax clang gives a gather's memory the whole vector's size, which
   GNU as refuses. No size is needed. */
struct text without_gather_sizes(struct arena *arena, const char *assembly);
/* Its comments may quote a zero byte, at which our strings would end. */
struct text without_zero_bytes(struct arena *arena, const struct file *assembly);
/* OPTIMIZED, marked so that debug information refers to ORIGINAL, the text of PATH. */
struct text with_line_markers(struct arena *arena, const char *path, const char *original,
                              const char *optimized);

/* arrays.c: a compiler's ASSEMBLY, with each large zeroed array in a section of its own. */
struct text with_arrays_apart(struct arena *arena, const char *assembly);

/* device.c. If the options choose only launched ISAs, the host's code still gets the default. */
void separate_device_options(struct job *job);
bool is_for_device(struct unit *unit);

/* translate.c: makes OUTPUT, an object or assembly as the goal says. */
bool translate(struct job *job, const struct input *input, const char *output);
string_list optimize_command(const struct unit *unit, const char *assembly, const char *output,
                             const char *summary);

/* compile.c: makes the unit's assembly. */
bool compile_unit(struct unit *unit);
bool precompile_header(struct job *job, const struct input *header);
/* Makes OUTPUT with the compiler alone, where only that gives the stock object. False if not. */
bool make_stock_object(const struct unit *unit, const char *output);
/* Lets the compiler find <pim/...>, after every other place that it searches. */
void add_own_headers(struct job *job, string_list *command);
bool can_compile_again(const struct unit *unit);
/* For a run that pim-cc can do without: a failure is not reported. */
bool try_quietly(struct job *job, const string_list *command);
/* Makes the compiler's output fit for GNU as, and adds what we know of its functions. */
bool mend_assembly(const struct unit *unit, const char *assembly);
/* The command that compiles the unit, with no dependency or other side files. */
string_list compile_command(const struct unit *unit, const char *assembly);

/* prototypes.c: the functions that return nothing, each after a space. NULL if none is known. */
const char *void_functions(const struct unit *unit);

/* twins.c. The two assemblies may be one and the same. */
struct compilations {
    const char *best, *plain;
    struct map in_best, in_plain; /* where each symbol is defined */
    bool is_clang, numbers_files_alike;
};

struct twin_text {
    size_t place;     /* in the plain assembly */
    const char *text; /* NULL if the function can have no twin */
};

struct compilations compilations_of(struct arena *arena, const char *best, const char *plain,
                                    bool is_clang);
struct twin_text twin_text(struct arena *arena, const struct compilations *both, const char *name);

/* simplify.c: the unit's assembly, with some functions compiled more plainly if that
   lets more of them be offloaded, and with twins for when that does not pay. NULL if
   nothing changes. */
const char *simplified_assembly(const struct unit *unit);

#endif
