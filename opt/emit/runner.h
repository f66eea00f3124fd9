/* What is shared by the files that write a nest row by row (opt/nest/rows.h). */

#ifndef OPT_EMIT_RUNNER_H
#define OPT_EMIT_RUNNER_H

#include "opt/emit/vector.h"
#include "opt/nest/rows.h"

/* The registers into which a row's loads are issued. */
struct supply {
    vreg *scalars, *feeds; /* a span's worth for each feed */
    struct reductions reductions;
};

struct runner {
    const struct shape *shape;
    const struct rows *rows;
    struct host *host;
    struct vectors vectors;
    uint32_t lanes;
    unsigned count_register;
    expr coming;     /* the round after this one */
    expr done, span; /* lanes of the row before this span, and in it */
    size_t known;    /* the host's bindings that hold everywhere */
    struct supply *supplies;
    vreg *opening; /* the first gap's scalars */
};

/* A row in one of the two rounds that are under way. */
struct visit {
    size_t index;
    expr round;
};

static inline const struct row *row_of(const struct runner *runner, struct visit visit)
{
    return &runner->rows->rows[visit.index];
}

/* runner.c */
expr runner_in_round(const struct runner *runner, expr value, expr round);
expr lanes_in_row(const struct runner *runner, struct visit visit);
void runner_broadcast(struct runner *runner, unsigned bits, struct operand memory, vreg into);
/* These two forget what the host has computed since the first guard. */
void runner_label(const struct runner *runner, const char *name);
void runner_assign(const struct runner *runner, expr variable, expr value);
/* These choose the plan and the lanes for the instructions that follow. */
void use_part(struct runner *runner, struct plan *part);
void use_lanes(struct runner *runner, uint32_t lanes);
void use_count(struct runner *runner, expr count);
void use_chunk(struct runner *runner, struct visit visit, unsigned chunk);

/* supply.c */
vreg *feed_register(const struct runner *runner, struct visit visit, const struct feed *feed,
                    unsigned chunk);
void issue_scalars(struct runner *runner, const definition_list *scalars, expr round,
                   const vreg *into);
/* Starts the span at DONE. For the coming round, the kept feeds are left as they are. */
void issue_span(struct runner *runner, struct visit visit);
void issue_row(struct runner *runner, struct visit visit);
/* Issues again what the gap's stores have made stale. */
void refresh_row(struct runner *runner, const struct gap *gap, struct visit visit);

#endif
