/* A rough reading of the integer code on the way to a loop, and in the loops around it.

   It follows registers and stack slots as polynomials, takes no notice of widths, and
   supposes that nothing else points into the stack. So it may be wrong, and only the cost
   model uses it. */

#ifndef OPT_COST_VALUES_H
#define OPT_COST_VALUES_H

#include "opt/lift/lift.h"

/* The general registers come first, then what was last compared, then the stack slots. */
enum { PLACE_COMPARED = X86_GPRS, PLACE_SLOT, MAX_PLACES = 128 };

struct places {
    expr values[MAX_PLACES];
};

struct stack_slot {
    unsigned base; /* rsp or rbp */
    int64_t offset;
};

/* A value that is not followed further. One that a loop's header finds has an INITIAL value. */
struct unknown {
    expr name;
    const struct loop *loop; /* in which it arises */
    expr initial;
    unsigned place;
};

/* A load or store outside the stack. */
struct touch {
    expr address;
    const struct block *block;
    bool is_store;
};

struct values {
    struct lift *lift;
    VECTOR(const struct block *) blocks; /* in reverse postorder */
    struct map after;                    /* the places at the end of each of those */
    struct map unknowns;                 /* by name */
    struct map *translations; /* what values_of has given, since expressions share their parts */
    VECTOR(struct stack_slot) slots;
    VECTOR(struct touch) touches;
    bool has_frame_pointer;
    struct places at_start; /* of the first block */
    struct places at_guard; /* as the lift's loop is entered */
};

static inline size_t place_count(const struct values *values)
{
    return PLACE_SLOT + values->slots.count;
}

static inline expr loaded_from(expr address)
{
    return expr_load(64, address, expr_truth(address->pool, true), 0);
}

/* values.c. False if there is too much code to read. */
bool values_read(struct lift *lift, struct values *values);

const struct places *values_after(const struct values *values, const struct block *block);
const struct unknown *values_unknown(const struct values *values, expr name);
unsigned slot_place(const struct values *values, struct stack_slot slot); /* or MAX_PLACES */

/* What a place holds whenever LOOP goes round, or NULL if the ways round differ. */
expr values_next(const struct values *values, const struct loop *loop, unsigned place);

/* translate.c: an expression of the lift's, in these terms. */
expr values_of(const struct values *values, expr lifted);

/* The converse: the low 32 bits of VALUE as the guard can compute them, or NULL. */
expr values_for_guard(const struct values *values, expr value);

#endif
