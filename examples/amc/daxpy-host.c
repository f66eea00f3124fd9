/* Runs daxpy.s, and checks it against the same loop in C. With --host, one job is split: the
   host starts the lanes, does its own part meanwhile, and then waits for them. */

#include "common.h"

#include <math.h>
#include <stdio.h>

/* pim-ld defines this, because daxpy.s has a global function of the name. */
extern const struct pim_kernel daxpy;

static const double factor = 1.0 / 3;

struct part {
    size_t n;
    double *x, *y;
};

static struct part new_part(size_t n, uint64_t seed, const struct team *team)
{
    return (struct part){n, new_array(n, 2 * seed, team), new_array(n, 2 * seed + 1, team)};
}

/* A lane rounds a * x + y once, as fma does. */
static void daxpy_on_host(size_t n, const double *restrict x, double *restrict y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = fma(factor, x[i], y[i]);
}

/* PARTS has one for each team, and then the host's. This function is not static or inline, so
   that pim-sim --region=compute can time it. */
void compute(const struct team *teams, size_t team_count, const struct part *parts);

__attribute__((noinline)) void compute(const struct team *teams, size_t team_count,
                                       const struct part *parts)
{
    pim_job jobs[MAX_TEAMS];
    for (size_t t = 0; t < team_count; t++) {
        const union pim_argument arguments[] = {pim_integer((int64_t)parts[t].n),
                                                pim_double(factor), pim_pointer(parts[t].x),
                                                pim_pointer(parts[t].y)};
        jobs[t] = start(&daxpy, &teams[t], arguments, 4);
    }

    const struct part *own = &parts[team_count];
    daxpy_on_host(own->n, own->x, own->y);

    for (size_t t = 0; t < team_count; t++)
        finish(jobs[t]);
}

/* Frees PART, and returns how many of its results are right. */
static size_t check_part(struct part part, uint64_t seed, const struct team *team)
{
    const struct part fresh = new_part(part.n, seed, NULL);
    daxpy_on_host(fresh.n, fresh.x, fresh.y);
    const size_t same = count_same(part.y, fresh.y, part.n);
    free_array(fresh.x, NULL);
    free_array(fresh.y, NULL);
    free_array(part.x, team);
    free_array(part.y, team);
    return same;
}

int main(int argc, char **argv)
{
    struct options options = {.sizes = {100000}};
    read_options(argc, argv, "daxpy [--lanes=N] [--local] [--host=PERCENT] [LENGTH]", 1, &options);
    const size_t n = options.sizes[0], own = n * options.host_percent / 100;

    struct team teams[MAX_TEAMS];
    struct part parts[MAX_TEAMS + 1];
    const size_t team_count = form_teams(&options, n - own, teams);
    parts[team_count] = new_part(own, team_count, NULL);
    for (size_t t = 0; t < team_count; t++)
        parts[t] = new_part(teams[t].share, t, &teams[t]);

    compute(teams, team_count, parts);

    size_t same = check_part(parts[team_count], team_count, NULL);
    for (size_t t = 0; t < team_count; t++)
        same += check_part(parts[t], t, &teams[t]);
    if (options.host_percent)
        printf("the host took %zu elements, and the lanes %zu\n", own, n - own);
    return verdict("daxpy", &options, same, n);
}
