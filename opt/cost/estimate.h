/* What the parts of the cost model share. Times are picoseconds.

   An estimate is an expression that the guard could compute. Its only unknowns are
   "quantities": trip counts and strides. */

#ifndef OPT_COST_ESTIMATE_H
#define OPT_COST_ESTIMATE_H

#include "opt/cost/cost.h"
#include "opt/cost/values.h"
#include "opt/lift/child.h"

enum {
    MAX_LEVELS = 3, /* of the loops around one, that are looked at */
    LARGE_TABLE_BYTES = 1 << 30
};

/* rates.c: what follows from the machine file alone. */
enum depth { IN_L2, IN_L3, IN_MEMORY, DEPTHS };

struct rates {
    const struct pim_machine *machine;
    double host_cycle, vpu_cycle;
    double latency[DEPTHS];  /* of one line, to the host */
    int64_t held[IN_MEMORY]; /* bytes that fit in the caches down to there */
    int64_t first_lines;     /* that fit in the first cache */

    double trip;                     /* between the host and a VPU, one way */
    double issue;                    /* from one PIM instruction to the next */
    double port, hop;                /* a register through a VPU's port, and to another vault */
    double read, write;              /* of one block, from a VPU and back */
    double byte, request, row_cycle; /* how long these keep a bus, a bus and a bank */
};

struct rates rates_of(const struct pim_machine *machine);
/* For each byte of STREAMS that the prefetcher follows, or of lines that it does not if 0. */
double host_byte_time(const struct rates *rates, enum depth depth, unsigned streams);
/* Of the instruction that DOES a generic operation. */
double vpu_latency(const struct rates *rates, const struct pim_isa *isa, const char *does);

/* quantity.c */
enum quantity_kind {
    COUNT_OWN,  /* iterations of the loop that is being priced */
    COUNT_NEAR, /* of a loop inside it, or the one around it */
    COUNT_FAR,
    STEP_BYTES,
    COUNT_AREA, /* of all its rows, joined */
    TABLE_BYTES /* that a gather or a scatter ranges over */
};

struct quantity {
    expr value;
    enum quantity_kind kind;
};

/* The loops around the input, from its parent outwards. */
struct surroundings {
    struct values values;
    bool is_read;
    unsigned levels;
    const struct loop *loops[MAX_LEVELS];
    expr counts[MAX_LEVELS];
};

struct estimator {
    struct lift *lift; /* a copy of the input's */
    const struct opt_options *options;
    struct rates rates;
    expr iterations;           /* stands for each shape's own variable, unless it is a constant */
    int64_t most_iterations;   /* as the loop starts, if that is known; else 0 */
    const struct shape *shape; /* that is being priced, or NULL */
    const struct child *child; /* likewise, of a loop round a nest */
    VECTOR(struct quantity) quantities;
    expr table_bytes; /* NULL if nothing tells */
    struct surroundings around;
    struct text *dump; /* or NULL */
};

/* A value for each kind of quantity. */
struct scenario {
    int64_t values[COUNT_AREA]; /* an area follows from them, and a table is large */
};

expr amount(const struct estimator *estimator, double number); /* rounded */
expr times(expr a, double factor);
expr least_of(expr a, expr b);
expr most_of(expr a, expr b);
expr divided(expr a, int64_t divisor);
expr divided_safely(expr a, expr divisor); /* zero counts as one */
expr new_quantity(struct estimator *estimator, expr value, enum quantity_kind kind);
/* TRIPS + 1, in a typical iteration of the input. */
expr typical_count(struct estimator *estimator, expr trips);
expr typical_step(struct estimator *estimator, expr step); /* without its sign */
/* From a few of the addresses that the input will use. NULL if the guard cannot find them. */
expr sampled_table(struct estimator *estimator, const struct access *access);
const struct quantity *quantity_at(const struct estimator *estimator, expr node); /* or NULL */
int64_t value_in(const struct estimator *estimator, expr estimate, struct scenario scenario);
/* The count from which CONDITION passes, or 0. It is the last such if it must be SURE. */
typedef bool count_test(const void *context, expr condition, int64_t count);
int64_t break_even(count_test *passes, const void *context, expr condition, bool is_sure);
/* Gives TERM back, having shown it if --dump=cost asks. */
expr noted(const struct estimator *estimator, const char *name, expr term);

/* around.c */
void find_surroundings(struct estimator *estimator, bool has_twin);
/* A quantity in the values' terms, halfway through each loop around the input. */
expr at_function_start(const struct estimator *estimator, expr quantity);
/* How many bytes ADDRESS moves in each iteration at LEVEL; NULL if it does so unevenly. */
expr step_around(struct estimator *estimator, expr address, unsigned level);
bool in_same_array(const struct surroundings *around, expr a, expr b);
/* Whether other code at LEVEL may store to ADDRESS's array, or if OR_LOAD load from it. */
bool is_shared(const struct surroundings *around, expr address, unsigned level, bool or_load);

/* core.c: the input's instructions, were all its data in the first cache. */
struct core_time {
    expr issue;   /* by the core's width and ports alone */
    expr chained; /* with the chains that run from one iteration to the next */
};

/* With VECTOR_BYTES other than 0, as it would be if the compiler had vectorized it so. */
struct core_time core_time(struct estimator *estimator, unsigned vector_bytes);
unsigned widest_vector(const struct block *block); /* that it loads or stores, in bytes */

/* data.c */
struct data_time {
    expr host;        /* to bring the input's data to the core */
    expr coherence;   /* to hand it to the cube instead, and later to get it back */
    bool is_in_place; /* it stores to an array that it also goes through in another way */
};

struct data_time data_time(struct estimator *estimator);

/* cube.c: all but coherence. It may set the sizes of the shape's plans. */
expr shape_time(struct estimator *estimator, const struct shape *shape);

/* choose.c: that the host has work enough, by its ISSUE time, to pay for making the CHECKS.
   Unless they are repeated by a loop, their frame may be in no cache. */
expr pays_for_checks(const struct rates *rates, const expr_list *checks, expr issue,
                     bool is_repeated);

/* share.c: SHARE is for one run of the input, in the estimator's terms. */
void add_share(const struct estimator *estimator, struct twin *twin, struct share share);

#endif
