/* Running the other tools, which are found beside this one. */

#ifndef DRIVER_TOOL_H
#define DRIVER_TOOL_H

#include "opt/passes.h"
#include "support/cli.h"
#include "support/process.h"

/* Which tools know an option. */
enum { FOR_OPT = 1, FOR_AS = 2, FOR_LD = 4, FOR_SIM = 8, FOR_CC = 16 };
enum { FOR_ALL = FOR_OPT | FOR_AS | FOR_LD | FOR_SIM };

/* The options that both drivers hand on, each spelt with PREFIX. An id is the
   option's row, shifted past the tools that get it. */
enum { HANDED_ON = 1 << 12 };
#define HANDED(row, tools) (HANDED_ON | (row) << 5 | (tools))
enum { HANDED_ATOMICS = HANDED(20, FOR_OPT | FOR_AS) };
// clang-format off
#define HANDED_OPTIONS(prefix)                                                                     \
    {HANDED(0, FOR_OPT), prefix "offload", "auto|always|off", "which loops move to the PIM"},      \
    {HANDED_ATOMICS, prefix "offload-atomics", NULL, "do updates of memory in the memory"},        \
    {HANDED(1, FOR_OPT), prefix "policy", "auto|primo", "'primo' decides as the PRIMO paper does"},\
    {HANDED(2, FOR_OPT), prefix "vector-size", "auto|primo|BYTES", "how wide rewritten loops are"},\
    {HANDED(3, FOR_OPT), prefix "vpu", "auto|primo|off", "how vaults are chosen"},                 \
    {HANDED(30, FOR_OPT), prefix "unroll", "auto|N", "vectors whose accesses are batched"},        \
    {HANDED(31, FOR_OPT), prefix "jam", "auto|N", "outer iterations that share each load"},        \
    {HANDED(32, FOR_OPT), prefix "pipeline", "on|off", "load a vector long before its use"},       \
    {HANDED(33, FOR_OPT), prefix "peel", "on|off", "shorten the first vector to align the rest"},  \
    {HANDED(34, FOR_OPT), prefix "reuse", "on|off", "keep rows in registers across a loop"},       \
    {HANDED(35, FOR_OPT), prefix "hoist", "on|off", "run a nest's rows behind one guard"},         \
    {HANDED(36, FOR_OPT), prefix "flatten", "on|off", "join short rows into long vectors"},        \
    {HANDED(37, FOR_OPT), prefix "skew", "on|off", "run a sweep in place as a wavefront"},         \
    {HANDED(19, FOR_OPT), prefix "tuning", "FILE", "each loop's options, as --tune saves them"},   \
    {HANDED(4, FOR_OPT), prefix "reassociate", NULL, "allow floating point to be reordered"},      \
    {HANDED(5, FOR_OPT), prefix "exclude", "FUNCTION,...", "keep these functions on the host"},    \
    {HANDED(6, FOR_OPT), prefix "remarks", NULL, "say what became of each loop"},                  \
    {HANDED(7, FOR_OPT), prefix "dump", "PASS,...", "show what these found: " OPT_PASSES},         \
    {HANDED(8, FOR_OPT | FOR_AS), prefix "syntax", "att|intel", "of assembly that does not say"},  \
    {HANDED(9, FOR_CC), prefix "strict", NULL, "add no flag that changes the compiler's code"},    \
    {HANDED(13, FOR_LD), prefix "placement", "auto|off", "align and stagger large arrays"},        \
    {HANDED(10, FOR_ALL), prefix "isa", "NAME|FILE", "an instruction set; 'help' lists them"},     \
    {HANDED(11, FOR_ALL), prefix "machine", "NAME|FILE", "the machine; 'help' lists them"},        \
    {HANDED(12, FOR_ALL), prefix "set", "KEY=VALUE", "change a parameter; 'help' lists them"}
// clang-format on

/* The option that cli_next just returned, with PREFIX in place of the first SKIPPED characters. */
const char *respell_option(struct cli *cli, int id, size_t skipped, const char *prefix);

/* If OPTION, as the tools spell it, asks for a list, as --isa=help does: prints it and exits. */
void answer_if_help(struct cli *cli, int id, const char *option);

/* Appends STRING with NEW in place of each OLD, so as to hide a temporary file's name. */
void append_replacing(struct text *text, const char *string, const char *old, const char *new);

/* The parts of TEXT, which may be NULL, between any SEPARATORS. None is empty. */
string_list split_at(struct arena *arena, const char *text, const char *separators);

/* A command line that starts with the tool NAME. */
string_list tool_command(struct arena *arena, const char *name);
void add_argument(struct arena *arena, string_list *command, const char *argument);
/* VALUE may be NULL. */
void add_option(struct arena *arena, string_list *command, const char *option, const char *value);
void add_arguments(struct arena *arena, string_list *command, const string_list *arguments);
void show_command(const string_list *command);

/* Runs it, showing the command first if VERBOSE. False if it fails; it has then said why. */
bool tool_run(struct cli *cli, struct process *process, bool verbose);

/* Reports that a process, called NAME, met its timeout. */
bool tool_was_in_time(struct cli *cli, const struct process *process, const char *name);

#endif
