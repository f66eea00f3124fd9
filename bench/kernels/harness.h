/* What every kernel's program needs: sizes from its arguments, arrays from malloc
   filled with repeatable random values, and a checksum of its results. Any failure
   ends the program with a message. */

#ifndef BENCH_KERNELS_HARNESS_H
#define BENCH_KERNELS_HARNESS_H

#include <stddef.h>
#include <stdint.h>

/* Keeps a function whole, so that --region can time it. */
#define KERNEL static __attribute__((noinline))

/* Vertex v's neighbours are neighbour[first[v]] up to neighbour[first[v + 1] - 1]. */
struct graph {
    size_t vertices;
    size_t *first;
    int32_t *neighbour;
};

/* The program's argument at POSITION, counted from 1: a positive whole number. */
size_t size_argument(int argc, char **argv, int position);

void *zeros(size_t count, size_t size);

/* From 0 up to, but not including, 1. Sums of these round. */
float *random_floats(size_t count);
double *random_doubles(size_t count);

/* From 0 to LIMIT - 1. Sums of whole doubles are exact, in any order, up to 2^53. */
int32_t *random_integers(size_t count, size_t limit);
double *random_whole_doubles(size_t count, size_t limit);

uint64_t *random_words(size_t count);

/* Each vertex has from 1 to 2 * MEAN_DEGREE - 1 neighbours, chosen uniformly. */
struct graph random_graph(size_t vertices, size_t mean_degree);

/* Prints a line that depends on every bit of an array. */
void print_checksum(const void *data, size_t count, size_t size);

#endif
