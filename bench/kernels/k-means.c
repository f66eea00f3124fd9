/* The assignment step of k-means: finds the nearest centre to each point of a plane. */

#include "harness.h"

#include <float.h>

struct points {
    size_t count;
    const float *x, *y;
};

KERNEL void k_means(int32_t *nearest, struct points points, struct points centres)
{
    for (size_t i = 0; i < points.count; i++) {
        float least = FLT_MAX;
        int32_t best = 0;
        for (size_t c = 0; c < centres.count; c++) {
            const float dx = points.x[i] - centres.x[c], dy = points.y[i] - centres.y[c];
            const float distance = dx * dx + dy * dy;
            if (distance < least) {
                least = distance;
                best = (int32_t)c;
            }
        }
        nearest[i] = best;
    }
}

static struct points random_points(size_t count)
{
    const float *x = random_floats(count);
    return (struct points){count, x, random_floats(count)};
}

int main(int argc, char **argv)
{
    const struct points points = random_points(size_argument(argc, argv, 1));
    const struct points centres = random_points(size_argument(argc, argv, 2));
    int32_t *nearest = zeros(points.count, sizeof *nearest);
    k_means(nearest, points, centres);
    print_checksum(nearest, points.count, sizeof *nearest);
}
