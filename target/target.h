/* The target of a run: the instruction sets and the machine that --isa,
   --machine and --set choose. Every tool takes these options in the same way. */

#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

#include "isagen/isagen.h"
#include "support/cli.h"

#include <pim/isa.h>

enum { TARGET_OPTION_ISA = 1000, TARGET_OPTION_MACHINE, TARGET_OPTION_SET };

/* Rows for a tool's table of options. */
// clang-format off
#define TARGET_OPTIONS                                                                             \
    {TARGET_OPTION_ISA, "--isa", "NAME|FILE", "an instruction set; 'help' lists them"},            \
    {TARGET_OPTION_MACHINE, "--machine", "NAME|FILE", "the machine; 'help' lists them"},           \
    {TARGET_OPTION_SET, "--set", "KEY=VALUE", "change a parameter; 'help' lists them"}
// clang-format on

/* Start one zeroed. */
struct target {
    VECTOR(const struct pim_isa *) isas; /* never empty once resolved */
    struct pim_machine machine;
    description_list descriptions; /* of the ISAs that came from files */
    description_list recorded;     /* in the program to be run: the machine may time their units */

    string_list isa_names, settings;
    const char *machine_name;
};

/* Notes the option that cli_next just returned; false if it is none of TARGET_OPTIONS. */
bool target_option(struct target *target, struct cli *cli, int id);

/* Loads what the options named, or the defaults. Call it after the last option. */
bool target_resolve(struct target *target, struct arena *arena, struct diagnostics *diag);

/* Looks among the chosen ISAs and then the built-in ones; NULL if there is none. */
const struct pim_isa *target_isa_by_tag(const struct target *target, uint32_t tag);
const struct pim_isa *target_isa_by_name(const struct target *target, const char *name);

/* The user's description behind one of the chosen ISAs; NULL if it is built in. */
const struct description *target_description(const struct target *target,
                                             const struct pim_isa *isa);

/* The ISA whose tag INSN's record takes: the base's, if an extension inherits the entry. */
const struct pim_isa *target_encoding_isa(const struct target *target, const struct pim_insn *insn);

#endif
