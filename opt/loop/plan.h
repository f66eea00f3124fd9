/* The plan for a lifted loop: what the vector code computes, and when it may run.

   Vector code works in chunks of iterations, one to a lane. In each segment of a
   chunk all loads come before all stores. It runs in front of the original loop,
   sets the carried registers to where it got, and falls into it. Either it leaves
   the original at least the last iteration, which then sets every other register
   for free, or it "finishes": it sets all that is live and jumps past. */

#ifndef OPT_LOOP_PLAN_H
#define OPT_LOOP_PLAN_H

#include "opt/lift/lift.h"
#include "opt/options.h"

enum carry_kind {
    CARRY_FORMULA,   /* VALUE, with the number of iterations done for the iteration */
    CARRY_REDUCTION, /* its initial value and all its TERMS, combined by OP */
    CARRY_LAST,      /* VALUE in the last iteration where CONDITION held */
    CARRY_COPY       /* whatever ORIGINAL comes to */
};

/* A variable that the code after the vector loop needs. */
struct carry {
    const struct variable *variable;
    enum carry_kind kind;
    enum op op;
    expr_list terms;
    expr condition, value;
    const struct variable *original;
};

/* One term of a reduction in every lane. Its lanes belong to OWNERS in rotation. */
struct accumulator {
    enum op op;
    expr term;
    const struct carry **owners; /* one for each of the plan's COPIES */
};

struct planned_store {
    expr store;
    unsigned segment;
};

/* A chunk in which CONDITION holds for any lane is left to the host, with all after it. */
struct bail {
    expr condition;
    expr iteration; /* the only one in which it can hold, or NULL */
};

typedef VECTOR(struct bail) bail_list;

enum { MAX_SIZES = 8 };
enum { LINE_BYTES = 64 }; /* of the host's caches */

struct plan {
    struct lift *lift;
    const struct opt_options *options;
    const struct pim_isa *isa;

    bool finishes;
    bool pins_fixed_loads; /* no store may reach one, so there are no cuts */
    bool stops_early;      /* it may hand the rest to the original at any iteration, as on a bail */
    int64_t beyond_trips;  /* iterations to run, less the trip count: 1, 0 or -1 */
    expr iterations;       /* that number, as a constant or a variable */
    VECTOR(struct carry) carries;

    /* From here on the iteration number counts lanes: UNROLL to an iteration of the input. */
    unsigned copies, unroll;
    bool reorders_stores; /* the copies of a store did not come in the order of their lanes */
    bool descends;        /* lane 0 holds a chunk's last iteration */
    VECTOR(struct planned_store) stores;
    VECTOR(struct accumulator) accumulators;
    bail_list bails;
    expr lengths; /* of its inner loop in each lane, if they differ; else NULL */

    expr_list checks; /* for the guard, after the lift's assumptions */
    expr limit;       /* the most iterations of the input in one chunk, or NULL */
    expr_list cuts;   /* iterations with which a chunk must end */
    size_t scattered; /* accesses whose lanes are not neighbours */

    bool counted; /* the last chunk runs fewer lanes; else the host gets the remainder */
    uint32_t sizes[MAX_SIZES]; /* in bytes, falling; the first that fits is used */
    size_t size_count;
    int64_t least_iterations, least_chunk;
    bool weighs_work; /* LEAST_ITERATIONS is where offloading begins to pay */
};

/* ADDRESS = BASE + STRIDE * iteration + PITCH * (inner iteration, or PIM lane) */
struct affine {
    expr base, stride, pitch;
};

/* Each returns false with the lift's refusal set. They run in this order. */
bool plan_carries(struct plan *plan);                        /* carried.c */
bool plan_reduction(struct plan *plan, struct carry *carry); /* of its variable, if it is one */
bool plan_lanes(struct plan *plan);                          /* reroll.c */
bool plan_sizes(struct plan *plan);                          /* policy.c */
bool plan_guard(struct plan *plan);                          /* depend.c */

/* depend.c: only that part of the guard which keeps 32-bit indices in range. */
bool plan_ranges(struct plan *plan);

/* emit/reuse.c: does an inner loop load a row that an earlier iteration could have kept? */
bool plan_reloads_rows(const struct plan *plan);

/* policy.c */
bool policy_considers(const struct opt_options *options, struct lift *lift);
bool policy_finishes(const struct plan *plan);

/* reroll.c: does a later store of its segment go to the same place? */
bool is_superseded(const struct lift *lift, const struct access *store);

/* carried.c */
expr reduction_identity(enum op op, expr model);
/* BLOCK may be NULL, for code that is out of sight. */
bool is_live_at(const struct block *block, const struct variable *variable);
bool keeps_last_values(const struct plan *plan);
bool carry_needs_vpu(const struct carry *carry);

/* stream.c */
bool affine_address(struct lift *lift, expr address, unsigned segment, struct affine *affine);
/* As a row and a column do, which meet at the diagonal and are apart after it. */
bool stores_may_cross(const struct plan *plan);
/* All that the vector code computes, and the loads and then the stores in that. */
void plan_roots(const struct plan *plan, expr_list *roots);
void plan_accesses(const struct plan *plan, expr_list *accesses);

#endif
