/* What the parts of the cost model share. Times are picoseconds.

   An estimate is an expression that the guard could compute. Its only unknowns are
   "quantities": trip counts and strides. */

#ifndef OPT_COST_ESTIMATE_H
#define OPT_COST_ESTIMATE_H

#include "opt/cost/cost.h"
#include "opt/cost/values.h"
#include "opt/lift/child.h"

enum { LINE_BYTES = 64, MAX_LEVELS = 3 /* of the loops around one, that are looked at */ };

/* rates.c: what follows from the machine file alone. */
enum depth { IN_L2, IN_L3, IN_MEMORY, DEPTHS };

struct rates {
    const struct pim_machine *machine;
    double host_cycle, vpu_cycle;
    double latency[DEPTHS];  /* of one line, to the host */
    int64_t held[IN_MEMORY]; /* bytes that fit in the caches down to there */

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
    QUANTITY_KINDS
};

struct quantity {
    expr value;
    enum quantity_kind kind;
};

struct estimator {
    struct lift *lift; /* a copy of the input's */
    const struct opt_options *options;
    struct rates rates;
    expr iterations;           /* stands for each shape's own variable, unless it is a constant */
    const struct shape *shape; /* that is being priced, or NULL */
    const struct child *child; /* likewise, of a loop round a nest */
    VECTOR(struct quantity) quantities;
    struct text *dump; /* or NULL */
};

/* A value for each kind of quantity. */
struct scenario {
    int64_t values[QUANTITY_KINDS];
};

expr amount(const struct estimator *estimator, double number); /* rounded */
expr times(expr a, double factor);
expr least_of(expr a, expr b);
expr most_of(expr a, expr b);
expr divided(expr a, int64_t divisor);
expr new_quantity(struct estimator *estimator, expr value, enum quantity_kind kind);
/* TRIPS + 1, in a typical iteration of the input. */
expr typical_count(struct estimator *estimator, expr trips);
expr typical_step(struct estimator *estimator, expr step); /* without its sign */
int64_t value_in(const struct estimator *estimator, expr estimate, struct scenario scenario);
/* Gives TERM back, having shown it if --dump=cost asks. */
expr noted(const struct estimator *estimator, const char *name, expr term);

/* around.c: the loops around the input, from its parent outwards. */
struct surroundings {
    struct values values;
    bool is_read;
    unsigned levels;
    const struct loop *loops[MAX_LEVELS];
    expr counts[MAX_LEVELS];
};

void find_surroundings(struct estimator *estimator, struct surroundings *around);
/* How many bytes ADDRESS moves in each iteration at LEVEL; NULL if it does so unevenly. */
expr step_around(struct estimator *estimator, const struct surroundings *around, expr address,
                 unsigned level);
bool in_same_array(const struct surroundings *around, expr a, expr b);
/* Whether other code at LEVEL may store to ADDRESS's array, or if OR_LOAD load from it. */
bool is_shared(const struct surroundings *around, expr address, unsigned level, bool or_load);

/* core.c: the input's instructions, were all its data in the first cache. */
struct core_time {
    expr issue;   /* by the core's width and ports alone */
    expr chained; /* with the chains that run from one iteration to the next */
};

struct core_time core_time(struct estimator *estimator);

/* data.c */
struct data_time {
    expr host;      /* to bring the input's data to the core */
    expr coherence; /* to hand it to the cube instead, and later to get it back */
};

struct data_time data_time(struct estimator *estimator);

/* cube.c: all but coherence. It may set the sizes of the shape's plans. */
expr shape_time(struct estimator *estimator, const struct shape *shape);

#endif
