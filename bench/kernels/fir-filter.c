/* A finite impulse response filter: each output is a weighted sum of a window of samples. */

#include "harness.h"

KERNEL void fir_filter(size_t n, size_t taps, float *out, const float *in, const float *weight)
{
    for (size_t i = 0; i < n; i++) {
        float sum = 0;
        for (size_t t = 0; t < taps; t++)
            sum += weight[t] * in[i + t];
        out[i] = sum;
    }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), taps = size_argument(argc, argv, 2);
    float *out = zeros(n, sizeof *out);
    const float *in = random_floats(n + taps - 1), *weight = random_floats(taps);
    fir_filter(n, taps, out, in, weight);
    print_checksum(out, n, sizeof *out);
}
