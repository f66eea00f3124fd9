/* Explicit steps of the diffusion equation in a cube: a seven-point stencil with short rows. */

#include "harness.h"

KERNEL void diffusion(size_t n, float *next, const float *u, float rate)
{
    const size_t plane = n * n;
    for (size_t z = 1; z + 1 < n; z++)
        for (size_t y = 1; y + 1 < n; y++)
            for (size_t x = 1; x + 1 < n; x++) {
                const size_t at = z * plane + y * n + x;
                const float around =
                    u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - plane] + u[at + plane];
                next[at] = u[at] + rate * (around - 6 * u[at]);
            }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), steps = size_argument(argc, argv, 2);
    float *grid[] = {random_floats(n * n * n), random_floats(n * n * n)};
    for (size_t s = 0; s < steps; s++)
        diffusion(n, grid[(s + 1) % 2], grid[s % 2], 0.1F);
    print_checksum(grid[steps % 2], n * n * n, sizeof(float));
}
