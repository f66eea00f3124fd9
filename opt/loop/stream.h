/* Streams: accesses that move together, a constant apart. The guard compares
   streams, so a stencil or an unrolled loop costs it no more than one access. */

#ifndef OPT_LOOP_STREAM_H
#define OPT_LOOP_STREAM_H

#include "opt/loop/plan.h"

struct member {
    const struct access *access; /* pointers to these are in program order */
    int64_t offset, bytes;
};

struct stream {
    struct affine affine; /* its base has no constant part */
    expr pitches;         /* how many steps of the pitch it takes */
    unsigned segment;
    bool is_store, is_cell;
    int64_t low, high; /* the offsets that its members span */
    VECTOR(struct member) members;
    bool is_ordered;
};

typedef VECTOR(struct stream) stream_list;

/* The bytes from LOW up to but not including HIGH. */
struct interval {
    expr low, high;
};

/* Accesses that are not affine are left out. */
bool find_streams(const struct plan *plan, stream_list *streams);

/* INTERVAL, as it moves STEPS times by STEP. */
struct interval interval_sweep(struct interval interval, expr step, expr steps);
/* What a stream touches in the first iteration, and in all that the vector code runs. */
struct interval stream_first(const struct stream *stream);
struct interval stream_whole(const struct plan *plan, const struct stream *stream);

/* depend.c: conditions that two intervals do not meet, and that neither meets itself or the
   other once one of them has moved by any multiple of STEP. */
expr intervals_apart(struct interval a, struct interval b);
expr intervals_within(struct interval x, struct interval y, expr step);

/* fixed.c: arranges for LOAD to see what STORE does to it, and returns the condition
   on which that works. NULL if they are not such a pair. */
expr follow_fixed_load(struct plan *plan, const struct stream *store, const struct stream *load);

/* irregular.c: gathers and scatters are checked lane by lane, as they come. */
bool check_irregular(struct plan *plan, const stream_list *streams);

#endif
