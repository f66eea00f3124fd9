/* Runs the kernels packed0 and spaced0, packed1 and spaced1 and so on, each from the same
   memory, and fails unless each pair leaves the same. Prints how many pairs there were. */

#include <pim/launch.h>
#include <stdio.h>
#include <string.h>

enum { WORDS = 32768, REGISTER_WORDS = 512 };

static uint64_t memory[WORDS], expected[WORDS];

static bool run(const char *prefix, int number)
{
    uint64_t state = (uint64_t)number + 1;
    for (size_t i = 0; i < WORDS; i++)
        memory[i] = state = state * UINT64_C(6364136223846793005) + 1;
    char name[32];
    snprintf(name, sizeof name, "%s%d", prefix, number);
    struct pim_error error;
    const struct pim_kernel *kernel = pim_find_kernel(name, &error);
    const union pim_argument arguments[] = {pim_pointer(&memory[WORDS / 2]),
                                            pim_pointer(&memory[WORDS - REGISTER_WORDS])};
    if (kernel && pim_run(kernel, pim_lane_range(0, 1), arguments, 2, &error))
        return true;
    if (kernel)
        fprintf(stderr, "%s\n", error.message);
    return false;
}

int main(void)
{
    int number = 0;
    for (; run("spaced", number); number++) {
        memcpy(expected, memory, sizeof memory);
        if (!run("packed", number) || memcmp(expected, memory, sizeof memory) != 0) {
            fprintf(stderr, "packed%d differs from spaced%d\n", number, number);
            return 1;
        }
    }
    printf("%d\n", number);
    return 0;
}
