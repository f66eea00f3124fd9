/* Launches the kernel of device.s. */

#include <pim/launch.h>
#include <stdio.h>

extern const struct pim_kernel halve;
long values[4] = {0, 10, 20, 30};

int main(void)
{
    struct pim_error error;
    const union pim_argument argument = pim_integer(100);
    if (pim_run(&halve, pim_lane_range(0, 1), &argument, 1, &error))
        printf("%ld %ld %ld %ld\n", values[0], values[1], values[2], values[3]);
    else
        puts(error.message);
}
