/* Breadth-first search: each vertex's distance from vertex 0, or -1 if there is no path. */

#include "harness.h"

KERNEL void breadth_first(struct graph graph, int32_t *depth, int32_t *queue)
{
    for (size_t v = 0; v < graph.vertices; v++)
        depth[v] = -1;
    depth[0] = queue[0] = 0;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const int32_t v = queue[head];
        for (size_t e = graph.first[v]; e < graph.first[v + 1]; e++) {
            const int32_t next = graph.neighbour[e];
            if (depth[next] < 0) {
                depth[next] = depth[v] + 1;
                queue[tail++] = next;
            }
        }
    }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), mean_degree = size_argument(argc, argv, 2);
    const struct graph graph = random_graph(n, mean_degree);
    int32_t *depth = zeros(n, sizeof *depth), *queue = zeros(n, sizeof *queue);
    breadth_first(graph, depth, queue);
    print_checksum(depth, n, sizeof *depth);
}
