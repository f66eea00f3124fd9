/* Runs dgemm.s, and checks it against three plain loops in C. With --local, each quadrant gets
   some rows of A and C, and a copy of B. */

#include "common.h"

#include <math.h>

extern const struct pim_kernel dgemm;

/* C += A * B, where A is m by k and B is k by n. */
struct part {
    size_t m, n, k;
    double *a, *b, *c;
};

static struct part new_part(size_t m, size_t n, size_t k, uint64_t seed, const struct team *team)
{
    return (struct part){.m = m,
                         .n = n,
                         .k = k,
                         .a = new_array(m * k, 2 * seed + 1, team),
                         .b = new_array(k * n, 0, team),
                         .c = new_array(m * n, 2 * seed + 2, team)};
}

static void free_part(struct part part, const struct team *team)
{
    free_array(part.a, team);
    free_array(part.b, team);
    free_array(part.c, team);
}

static void dgemm_on_host(struct part part)
{
    const size_t n = part.n, k = part.k;
    for (size_t i = 0; i < part.m; i++)
        for (size_t p = 0; p < k; p++)
            for (size_t j = 0; j < n; j++)
                part.c[i * n + j] = fma(part.a[i * k + p], part.b[p * n + j], part.c[i * n + j]);
}

/* Not static or inline, so that pim-sim --region=compute can time it. */
void compute(const struct team *teams, size_t team_count, const struct part *parts);

__attribute__((noinline)) void compute(const struct team *teams, size_t team_count,
                                       const struct part *parts)
{
    pim_job jobs[MAX_TEAMS];
    for (size_t t = 0; t < team_count; t++) {
        const struct part *part = &parts[t];
        const union pim_argument arguments[] = {
            pim_integer((int64_t)part->m), pim_integer((int64_t)part->n),
            pim_integer((int64_t)part->k), pim_pointer(part->a),
            pim_pointer(part->b),          pim_pointer(part->c)};
        jobs[t] = start(&dgemm, &teams[t], arguments, 6);
    }
    for (size_t t = 0; t < team_count; t++)
        finish(jobs[t]);
}

int main(int argc, char **argv)
{
    struct options options = {.sizes = {256, 100, 100}};
    read_options(argc, argv, "dgemm [--lanes=N] [--local] [M N K]", 3, &options);
    const size_t m = options.sizes[0], n = options.sizes[1], k = options.sizes[2];

    struct team teams[MAX_TEAMS];
    struct part parts[MAX_TEAMS];
    const size_t team_count = form_teams(&options, m, teams);
    for (size_t t = 0; t < team_count; t++)
        parts[t] = new_part(teams[t].share, n, k, t, &teams[t]);

    compute(teams, team_count, parts);

    size_t same = 0;
    for (size_t t = 0; t < team_count; t++) {
        const struct part fresh = new_part(parts[t].m, n, k, t, NULL);
        dgemm_on_host(fresh);
        same += count_same(parts[t].c, fresh.c, fresh.m * n);
        free_part(fresh, NULL);
        free_part(parts[t], &teams[t]);
    }
    return verdict("dgemm", &options, same, m * n);
}
