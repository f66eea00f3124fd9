/* What an atom does to registers, and when: the common ground of the pipeline rules. */

#ifndef TARGET_ACCESS_H
#define TARGET_ACCESS_H

#include "target/pipeline.h"

/* One operand's use of the elements FIRST to LAST of a register. */
struct register_access {
    const struct pim_operand *operand;
    size_t position; /* among the atom's operands */
    uint32_t number, first, last;
    bool is_stepped; /* element I in the word's cycle I, and not all of them in cycle 0 */
};

struct register_accesses {
    size_t count;
    struct register_access items[PIM_MAX_OPERANDS];
};

/* COUNT is the most elements that ATOM's word can run. */
struct register_accesses accesses_of(const struct pim_insn *atom, uint32_t count);

bool same_register(const struct register_access *a, const struct register_access *b);

/* False if they share no element. Otherwise *LAG is how much later in its own word
   EARLIER handles an element than LATER does, at the worst. */
bool access_lag(const struct register_access *earlier, const struct register_access *later,
                int64_t *lag);

/* The least cycles from the start of a writer's word to the start of a later one. */
static inline int64_t cycles_before_read(int64_t lag, uint32_t latency)
{
    return lag + latency;
}

static inline int64_t cycles_before_write(int64_t lag, uint32_t latency, uint32_t later_latency)
{
    return lag + latency - later_latency + 1;
}

#endif
