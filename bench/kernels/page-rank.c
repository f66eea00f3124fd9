/* One iteration of PageRank. A page's neighbours are the pages that link to it. */

#include "harness.h"

/* SHARE is scratch space: what a page gives to each page that it links to. */
KERNEL void page_rank(struct graph graph, const int32_t *links_out, double *rank, double *share)
{
    const double damping = 0.85, base = (1 - damping) / (double)graph.vertices;
    for (size_t v = 0; v < graph.vertices; v++)
        share[v] = links_out[v] ? rank[v] / links_out[v] : 0;
    for (size_t v = 0; v < graph.vertices; v++) {
        double sum = 0;
        for (size_t e = graph.first[v]; e < graph.first[v + 1]; e++)
            sum += share[graph.neighbour[e]];
        rank[v] = base + damping * sum;
    }
}

int main(int argc, char **argv)
{
    const size_t n = size_argument(argc, argv, 1), mean_degree = size_argument(argc, argv, 2);
    const struct graph graph = random_graph(n, mean_degree);
    int32_t *links_out = zeros(n, sizeof *links_out);
    for (size_t e = 0; e < graph.first[n]; e++)
        links_out[graph.neighbour[e]]++;
    double *rank = random_doubles(n), *share = zeros(n, sizeof *share);
    page_rank(graph, links_out, rank, share);
    print_checksum(rank, n, sizeof *rank);
}
