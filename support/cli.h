/* What every tool's command line shares: response files, --help, --version,
   and options that are never abbreviated. (getopt_long always accepts
   abbreviations, and cannot pass unknown options on to another program.)

       struct cli cli;
       cli_start(&cli, &tool, argc, argv);
       for (int id; (id = cli_next(&cli)) != CLI_END;)
           switch (id) ...
       return cli_finish(&cli);

   Outside a tool's own folder, only this prints or exits, with interrupt.c and target_option. */

#ifndef SUPPORT_CLI_H
#define SUPPORT_CLI_H

#include "support/diag.h"

/* A tool numbers its own options from 0. */
enum { CLI_END = -1, CLI_OPERAND = -2, CLI_UNKNOWN = -3 };

struct cli_option {
    int id;
    const char *name;  /* with its dashes; aliases follow after ", " */
    const char *value; /* what --help calls its value; NULL if it takes none. In
                          brackets, as "[N]", it is optional and must follow '=' */
    const char *help;  /* NULL hides it */
};

struct cli_tool {
    const char *name, *usage, *purpose;
    const struct cli_option *options; /* ends with a NULL name */
    const char *epilogue;             /* ends --help; may be NULL */
    bool passes_unknown;              /* give CLI_UNKNOWN, not an error */
    bool stops_at_operand;            /* all after the first operand is an operand, as typed */
    int failure_status;               /* 0 means 1 */
};

struct cli {
    const struct cli_tool *tool;
    struct arena arena;
    struct diagnostics diag;
    const char *value; /* the value of the option just returned, or the operand */

    string_list pending; /* arguments not yet read, last first */
    size_t response_files;
    bool options_ended;
};

/* Also arranges for temporary files to go at an exit or an interrupt. */
void cli_start(struct cli *cli, const struct cli_tool *tool, int argc, char **argv);

/* The next option's id. A mistake is reported in DIAG and skipped. */
int cli_next(struct cli *cli);

/* Takes the next argument as it is, for an option that is passed on; NULL if there is none. */
const char *cli_take(struct cli *cli);

/* Reports an option that the tool does not have, suggesting the nearest that it does. */
void cli_report_unknown(struct cli *cli, const char *argument);

/* The index of VALUE among CHOICES, as in "att|intel"; -1, reported, if it is none of them. */
int cli_choice(struct cli *cli, const char *option, const char *choices);

/* Reads VALUE as a decimal number from LEAST to MOST. */
bool cli_number(struct cli *cli, const char *option, uint64_t least, uint64_t most,
                uint64_t *number);

/* Prints the diagnostics collected so far. */
void cli_flush(struct cli *cli);

/* Prints the diagnostics, checks standard output, frees all, and gives the exit status. */
int cli_finish(struct cli *cli);

#endif
