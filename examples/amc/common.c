/* What the hosts of the three kernels share; common.h describes each function. */

#include "common.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 256, MAX_SIZE = 1 << 28 };

static _Noreturn void die(const char *message)
{
    fprintf(stderr, "error: %s\n", message);
    exit(EXIT_FAILURE);
}

static size_t number(const char *text, size_t least, size_t most)
{
    char *end;
    const size_t value = strtoul(text, &end, 10);
    if (end == text || *end || value < least || value > most) {
        fprintf(stderr, "error: '%s' is not a number from %zu to %zu\n", text, least, most);
        exit(EXIT_FAILURE);
    }
    return value;
}

static _Noreturn void show_usage(const char *usage)
{
    fprintf(stderr, "usage: %s\n", usage);
    exit(EXIT_FAILURE);
}

void read_options(int argc, char **argv, const char *usage, int size_count, struct options *options)
{
    static const struct option known[] = {{"lanes", required_argument, NULL, 'n'},
                                          {"local", no_argument, NULL, 'l'},
                                          {"host", required_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    options->lanes = pim_lane_count();
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'n')
            options->lanes = (uint32_t)number(optarg, 1, pim_lane_count());
        else if (option == 'l' && strstr(usage, "--local"))
            options->local = true;
        else if (option == 'h' && strstr(usage, "--host"))
            options->host_percent = number(optarg, 0, 100);
        else
            show_usage(usage);
    }
    if (optind != argc && optind + size_count != argc)
        show_usage(usage);
    for (int i = optind; i < argc; i++)
        options->sizes[i - optind] = number(argv[i], 0, MAX_SIZE);
}

size_t form_teams(const struct options *options, size_t work, struct team teams[MAX_TEAMS])
{
    size_t count = 0;
    for (uint32_t lane = 0; lane < options->lanes; lane++) {
        if (lane == 0 ||
            (options->local && pim_lane_quadrant(lane) != pim_lane_quadrant(lane - 1))) {
            if (count == MAX_TEAMS)
                die("the machine has too many quadrants");
            teams[count++] = (struct team){pim_lane_range(lane, 0), options->local, 0};
        }
        teams[count - 1].lanes.count++;
        teams[count - 1].share += work / options->lanes + (lane < work % options->lanes);
    }
    return count;
}

double *new_array(size_t count, uint64_t seed, const struct team *team)
{
    /* A vector that starts on a block of DRAM is one request, and not two. */
    const size_t bytes = (count * sizeof(double) / BLOCK_BYTES + 1) * BLOCK_BYTES;
    struct pim_error error = {.message = "out of memory"};
    double *array = team && team->local ? pim_alloc_local(bytes, team->lanes.first, &error)
                                        : aligned_alloc(BLOCK_BYTES, bytes);
    if (!array)
        die(error.message);
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U; /* Knuth's generator */
        array[i] = (double)(int64_t)seed * 0x1p-63;
    }
    return array;
}

void free_array(double *array, const struct team *team)
{
    if (team && team->local)
        pim_free_local(array);
    else
        free(array);
}

pim_job start(const struct pim_kernel *kernel, const struct team *team,
              const union pim_argument *arguments, size_t count)
{
    struct pim_error error;
    const pim_job job = pim_launch(kernel, team->lanes, arguments, count, &error);
    if (!job)
        die(error.message);
    return job;
}

void finish(pim_job job)
{
    struct pim_error error;
    if (!pim_wait(job, &error))
        die(error.message);
}

static uint64_t bits(double value)
{
    uint64_t result;
    memcpy(&result, &value, sizeof result);
    return result;
}

size_t count_same(const double *a, const double *b, size_t count)
{
    size_t same = 0;
    for (size_t i = 0; i < count; i++)
        same += bits(a[i]) == bits(b[i]);
    return same;
}

int verdict(const char *name, const struct options *options, size_t same, size_t count)
{
    printf("%s on %u lane%s: %zu of %zu results are the host's own, bit for bit\n", name,
           options->lanes, options->lanes == 1 ? "" : "s", same, count);
    return same == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
