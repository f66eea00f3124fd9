/* Calls each function of kernels.s. */

#include <stdio.h>

int with_rvu(long count);
int with_mine(int addend, double *result, double value);
void with_hmc(long *counter);
void with_aim(int *to, const int *from);

int numbers[128];

int main(void)
{
    for (int i = 0; i < 128; i++)
        numbers[i] = i;
    double result = 0;
    long counter = 41;
    int copy[8];
    const int small = with_mine(1, &result, 0), large = with_mine(1 << 30, &result, 1.5);
    with_hmc(&counter);
    with_aim(copy, numbers + 8);
    printf("%d %d %d %g %ld %d\n", with_rvu(100), small, large, result, counter, copy[7]);
}
