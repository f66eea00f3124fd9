/* Calls the kernel in saxpy.s on arrays of any length, and checks every element. */

#include <stdio.h>
#include <stdlib.h>

void saxpy(float *y, const float *x, size_t n, float a);

int main(int argc, char **argv)
{
    size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 100000;
    float *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
    if (n > 0 && (!x || !y)) {
        perror("saxpy");
        exit(EXIT_FAILURE);
    }

    /* Small whole numbers keep the arithmetic exact. */
    for (size_t i = 0; i < n; i++) {
        x[i] = (float)(i % 1000);
        y[i] = (float)(i % 7);
    }
    saxpy(y, x, n, 3);

    size_t right = 0;
    for (size_t i = 0; i < n; i++)
        right += y[i] == (float)(3 * (i % 1000) + i % 7);
    printf("saxpy: %zu of %zu elements are right\n", right, n);

    free(x);
    free(y);
    return right == n ? EXIT_SUCCESS : EXIT_FAILURE;
}
