/* What the hosts share: options, the division of work among lanes, test data and the verdict.
   Being examples, these functions end the program when anything fails. */

#ifndef COMMON_H
#define COMMON_H

#include <pim/launch.h>

struct options {
    uint32_t lanes;      /* --lanes=N; by default, all */
    bool local;          /* --local: keep each quadrant's data in its own vaults */
    size_t host_percent; /* --host=PERCENT of the work */
    size_t sizes[3];
};

/* Changes what the command line names. It gives all SIZE_COUNT sizes, or none. */
void read_options(int argc, char **argv, const char *usage, int size_count,
                  struct options *options);

/* Lanes that run one job on arrays of their own, and their part of the work. */
struct team {
    struct pim_lane_set lanes;
    bool local;
    size_t share;
};

enum { MAX_TEAMS = 64 };

/* One team of all the lanes or, with --local, one for each quadrant. Returns how many. */
size_t form_teams(const struct options *options, size_t work, struct team teams[MAX_TEAMS]);

/* Random doubles that use all their bits, so that any other rounding shows. The same SEED gives
   the same numbers. They lie near TEAM's lanes if it is local; it may be NULL. */
double *new_array(size_t count, uint64_t seed, const struct team *team);
void free_array(double *array, const struct team *team);

pim_job start(const struct pim_kernel *kernel, const struct team *team,
              const union pim_argument *arguments, size_t count);
void finish(pim_job job);

/* How many elements have the same bits in both. */
size_t count_same(const double *a, const double *b, size_t count);

/* Prints the outcome, and returns the exit status. */
int verdict(const char *name, const struct options *options, size_t same, size_t count);

#endif
