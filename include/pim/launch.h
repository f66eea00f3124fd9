/* SPDX-License-Identifier: MIT */
/* Runs a kernel on a device's lanes, which have program counters of their own and share the
   host's memory.

       extern const struct pim_kernel daxpy;
       union pim_argument arguments[] = {pim_integer(n), pim_double(a), pim_pointer(x)};
       pim_job job = pim_launch(&daxpy, pim_lane_range(0, 32), arguments, 3, &error);
       ... the host's share of the work ...
       if (!job || !pim_wait(job, &error))
           puts(error.message);

   Any thread may call these, but no signal handler. None changes errno, and ERROR may be NULL.
   They are calls, so no register of an issued instruction set keeps its value across them. */

#ifndef PIM_LAUNCH_H
#define PIM_LAUNCH_H

#include <pim/error.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* pim-ld defines one under the name of each global device function. */
struct pim_kernel;

/* One launch. No job is 0, and no number is used twice. */
typedef uint64_t pim_job;

/* COUNT lanes: those in LIST or, if it is NULL, FIRST and those after it. A lane's rank is its
   place among them, from 0. */
struct pim_lane_set {
    uint32_t first, count;
    const uint32_t *list;
};

/* The bits of one register. */
union pim_argument {
    int64_t integer;
    double real;
    const volatile void *pointer;
};

static inline struct pim_lane_set pim_lane_range(uint32_t first, uint32_t count)
{
    const struct pim_lane_set lanes = {first, count, NULL};
    return lanes;
}

static inline struct pim_lane_set pim_lane_list(const uint32_t *list, uint32_t count)
{
    const struct pim_lane_set lanes = {0, count, list};
    return lanes;
}

static inline union pim_argument pim_integer(int64_t value)
{
    const union pim_argument argument = {value};
    return argument;
}

static inline union pim_argument pim_double(double value)
{
    union pim_argument argument;
    argument.real = value;
    return argument;
}

static inline union pim_argument pim_pointer(const volatile void *value)
{
    return pim_integer((int64_t)(intptr_t)value);
}

/* How many lanes pim-sim's machine has, or the default one without pim-sim. */
uint32_t pim_lane_count(void);

/* The quadrant that LANE is in, from 0; or -1 if there is no such lane. */
int pim_lane_quadrant(uint32_t lane);

/* The kernel of this name in the program or a loaded library, or NULL. */
const struct pim_kernel *pim_find_kernel(const char *name, struct pim_error *error);

/* Starts KERNEL on LANES, which must be free, in the caller's rounding and denormal modes.
   ARGUMENTS and the list of lanes are copied. Returns 0 on failure. */
pim_job pim_launch(const struct pim_kernel *kernel, struct pim_lane_set lanes,
                   const union pim_argument *arguments, size_t count, struct pim_error *error)
    __attribute__((warn_unused_result));

/* Waits for JOB to end, and frees its lanes. Fails if there is no such job, or if a lane met a
   fault or the limit, which stops all the job's lanes. */
bool pim_wait(pim_job job, struct pim_error *error) __attribute__((warn_unused_result));

/* Would pim_wait return at once? Lanes are only sure to advance during these two calls, so a
   host that watches memory for a lane's store calls this in its loop. */
bool pim_poll(pim_job job);

/* pim_launch, then pim_wait. */
bool pim_run(const struct pim_kernel *kernel, struct pim_lane_set lanes,
             const union pim_argument *arguments, size_t count, struct pim_error *error)
    __attribute__((warn_unused_result));

/* Sets how many instructions a later job's lanes may run between them; 0 means any number.
   Returns the former limit. */
uint64_t pim_set_launch_limit(uint64_t instructions);

/* Returns BYTES of zeros, aligned to a page, that lie wholly in the vaults of LANE's quadrant.
   The host and all other lanes can reach them too. Returns NULL on failure. */
void *pim_alloc_local(size_t bytes, uint32_t lane, struct pim_error *error);

/* Releases what pim_alloc_local returned. NULL is ignored. */
void pim_free_local(void *memory);

#ifdef __cplusplus
}
#endif

#endif
