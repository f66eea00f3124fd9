/* Prints the processor time that an example spends starting and finishing jobs, which leaves out
   the making and checking of its data. Link with --wrap=start and --wrap=finish. */

#include "examples/amc/common.h"

#include <stdio.h>
#include <time.h>

typedef pim_job starter(const struct pim_kernel *kernel, const struct team *team,
                        const union pim_argument *arguments, size_t count);
starter real_start __asm__("__real_start"), timed_start __asm__("__wrap_start");
void real_finish(pim_job job) __asm__("__real_finish");
void timed_finish(pim_job job) __asm__("__wrap_finish");

static clock_t ticks;

pim_job timed_start(const struct pim_kernel *kernel, const struct team *team,
                    const union pim_argument *arguments, size_t count)
{
    ticks -= clock();
    const pim_job job = real_start(kernel, team, arguments, count);
    ticks += clock();
    return job;
}

void timed_finish(pim_job job)
{
    ticks -= clock();
    real_finish(job);
    ticks += clock();
}

__attribute__((destructor)) static void print_time(void)
{
    printf("seconds: %f\n", (double)ticks / CLOCKS_PER_SEC);
}
