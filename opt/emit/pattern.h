/* A pattern is one chunk's PIM instructions, recorded so that those of several chunks can be
   written in one another's midst. Each register that it makes is written once.

   Any order that keeps each chunk's own dependences, and has the chunks take effect in turn,
   does what one chunk as wide as all of them would do. So the plan's guard covers it. */

#ifndef OPT_EMIT_PATTERN_H
#define OPT_EMIT_PATTERN_H

#include "opt/emit/vector.h"

enum { MAX_READS = 4 };

struct pattern_value {
    vreg name;
    uint32_t bytes;
    size_t number;                    /* among the pattern's values */
    const struct pattern_step *maker; /* NULL for a resident, which outlives the chunk */
    bool is_updated;                  /* a resident that the chunk writes */
};

struct pattern_step {
    struct operation operation;
    size_t number;
    const struct pattern_value *reads[MAX_READS]; /* its sources, and then any mask */
    size_t read_count;
    const struct pattern_value *writes;
    bool is_counted, loads, stores;
};

struct pattern {
    VECTOR(struct pattern_step *) steps;
    VECTOR(struct pattern_value *) values;
    size_t residents;
    uint32_t bytes;  /* of its widest value */
    bool has_halves; /* values of half that */
    bool is_whole;   /* right only for chunks in which every lane runs */
    bool bails;
};

/* Does it change anything outside its chunk? */
static inline bool step_has_effect(const struct pattern_step *step)
{
    return step->stores || (step->writes && !step->writes->maker);
}

/* NULL if a chunk is more than a list of PIM instructions. What no chunk changes is written out
   as usual, except for broadcasts, which cost less to repeat than to keep. */
const struct pattern *pattern_record(struct vectors *vectors, struct reductions *reductions,
                                     bool is_whole);

/* For vector_emit, while a pattern is being recorded. */
void pattern_add(struct vectors *vectors, const struct operation *operation,
                 const struct pim_insn *insn);

#endif
