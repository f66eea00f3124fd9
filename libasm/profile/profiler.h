/* The source is assembled twice. The first time is a survey, which also learns where
   each hook lies (hook.c). The second time, some hooks hold probes. In between:

       places.c     which bytes are code, where control may enter, where a probe may stand
       describe.c   what an instruction reads, writes and costs
       blocks.c     cut the code into blocks, and describe each (libisa/probe.h)
       profile.c    write the probes */

#ifndef LIBASM_PROFILE_PROFILER_H
#define LIBASM_PROFILE_PROFILER_H

#include "libasm/surveyor.h"
#include "libasm/x86.h"
#include "libisa/probe.h"

/* What is known of one survey_insn. */
struct spot {
    bool is_code;       /* a host instruction: neither data nor padding */
    bool is_entry;      /* control may come from elsewhere */
    bool is_tls;        /* part of a sequence that the linker may rewrite */
    struct hook *hook;  /* where a probe may go before it, or NULL */
    struct hook *after; /* where one may go straight after it, before any label */

    bool is_written; /* as an instruction, not spelt out in data */
    bool is_reached; /* by a branch, or from the code before it */
    bool is_label, is_target;
};

/* The .L labels that the source names outside its debugging information. No other is entered. */
struct mentions {
    bool are_known; /* not if GNU as must expand the source */
    struct map names;
};

void mentions_find(const struct surveyor *surveyor, struct mentions *mentions);

/* One spot for each instruction of an executable section. */
struct spot *places_find(struct surveyor *surveyor, const struct mentions *mentions,
                         size_t section);

/* The first relocation in an instruction, or NULL. */
const struct survey_reference *reference_in(const struct survey_section *section,
                                            const struct survey_insn *insn);

enum { MAX_ACCESSES = 2 };

/* One instruction, before it joins a block. */
struct described_insn {
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    const struct survey_reference *reference;
    struct x86_effects effects;

    enum probe_kind kind;
    const char *callee;                   /* empty if it has no name */
    struct probe_instruction instruction; /* with no loads or stores yet */

    /* In terms of the registers just before it, and with fields counted from its start. */
    struct described_access {
        struct probe_address address;
        bool loads;
    } accesses[MAX_ACCESSES];
    size_t access_count;
};

void describe_insn(const struct survey_section *section, const struct survey_insn *insn,
                   bool is_tls, struct described_insn *description);

/* The number of a general, vector or mask register, or PROBE_NO_REGISTER. */
uint8_t describe_register(ZydisRegister name);

struct probe {
    struct hook *hook;
    size_t statement;   /* of the main file */
    size_t description; /* its offset among the section's */
};

struct section_probes {
    VECTOR(struct probe) probes;
    struct text descriptions;
};

void blocks_cut(struct arena *arena, const struct survey_section *section, const struct spot *spots,
                struct section_probes *result);

#endif
