/* Runs a kernel by name: see make_try in lib.sh. */

#include <inttypes.h>
#include <pim/launch.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    enum { FIXED = 4, MOST_ARGUMENTS = 32 };
    static int64_t words[4];
    if (argc < FIXED || argc - FIXED >= MOST_ARGUMENTS)
        return 2;
    union pim_argument arguments[MOST_ARGUMENTS] = {pim_pointer(words)};
    size_t count = 1;
    for (int i = FIXED; i < argc; i++)
        arguments[count++] = pim_integer(strtoll(argv[i], NULL, 0));
    const struct pim_lane_set lanes =
        pim_lane_range((uint32_t)strtoul(argv[2], NULL, 0), (uint32_t)strtoul(argv[3], NULL, 0));

    struct pim_error error;
    const struct pim_kernel *kernel = pim_find_kernel(argv[1], &error);
    if (!kernel || !pim_run(kernel, lanes, arguments, count, &error)) {
        puts(error.message);
        return 1;
    }
    printf("%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", words[0], words[1], words[2],
           words[3]);
    return 0;
}
