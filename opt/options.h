/* What the user asked pim-opt to do. */

#ifndef OPT_OPTIONS_H
#define OPT_OPTIONS_H

#include "libasm/assemble.h"

enum size_choice { SIZE_AUTO, SIZE_PRIMO, SIZE_FIXED };
enum vpu_choice { VPU_AUTO, VPU_PRIMO, VPU_OFF };
enum offload_choice { OFFLOAD_AUTO, OFFLOAD_ALWAYS, OFFLOAD_OFF };
enum policy_choice { POLICY_AUTO, POLICY_PRIMO };

struct opt_options {
    struct assemble_options assemble;
    const char *input, *output;
    enum size_choice size;
    uint32_t fixed_bytes; /* under SIZE_FIXED */
    enum vpu_choice vpu;
    enum offload_choice offload;
    enum policy_choice policy;
    uint32_t unroll, jam; /* how many copies; 0 leaves the choice to the pass */
    bool pipelines, peels, reuses, hoists, flattens, skews;
    bool offloads_atomics, reassociate, remarks;
    bool packs;           /* a launched ISA's operations; otherwise they are only spaced out */
    const char *excluded; /* functions, between commas */
    const char *summary;  /* a file to write, or NULL */
    const char *dump;     /* the passes to dump, between commas; NULL for none */
    const char *tuning_path;
    const struct tuning *tuning; /* once that file is read */
};

extern const struct cli_tool opt_tool;

/* Fills OPTIONS from the whole command line, and resolves its target. */
bool opt_read_options(struct cli *cli, struct opt_options *options);

/* Sets an option, named without its dashes, for one loop. Returns what is wrong, or NULL. */
const char *opt_set_for_loop(struct arena *arena, struct opt_options *options, const char *name,
                             const char *value);

/* The instruction set that host loops are offloaded to. */
const struct pim_isa *opt_vector_isa(const struct opt_options *options);

/* Why the target cannot have the vector size that was asked for; NULL if it can. */
const char *opt_size_misfit(struct arena *arena, const struct opt_options *options);

const char *opt_vpu_name(enum vpu_choice choice);

/* Did --dump name this pass? */
bool opt_dumps(const struct opt_options *options, const char *pass);

#endif
