/* PageRank and shortest hops on adjacency lists that grow by realloc, with flags, early exits and qsort.
 * small: 300 4
 * large: 600000 40
 */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Vertex {
    struct Vertex **sources;
    size_t count, room;
    int out_degree, hops;
    double rank, next_rank;
} Vertex;

static void connect_to(Vertex *from, Vertex *to)
{
    if (to->count == to->room)
        to->sources = realloc(to->sources, (to->room = 2 * to->room + 4) * sizeof *to->sources);
    to->sources[to->count++] = from;
    from->out_degree++;
}

static int by_rank(const void *a, const void *b)
{
    double x = (*(Vertex *const *)a)->rank, y = (*(Vertex *const *)b)->rank;
    return (x < y) - (x > y);
}

int main(int argc, char **argv)
{
    size_t n = strtoul(argv[1], NULL, 10);
    int rounds = atoi(argv[2]);
    Vertex *graph = calloc(n, sizeof *graph), **order = malloc(n * sizeof *order);
    for (size_t v = 0; v < n; v++) {
        for (int k = rand() % 16; k > 0; k--)
            connect_to(&graph[v], &graph[(v + rand() % 5000) % n]);
        graph[v].rank = 1.0 / n;
        graph[v].hops = v % 9973 ? -1 : 0;
        order[v] = &graph[v];
    }

    double change;
    do {
        double dangling = 0;
        for (size_t v = 0; v < n; v++)
            if (!graph[v].out_degree)
                dangling += graph[v].rank;
        for (size_t v = 0; v < n; v++) {
            double sum = dangling / n;
            for (size_t k = 0; k < graph[v].count; k++)
                sum += graph[v].sources[k]->rank / graph[v].sources[k]->out_degree;
            graph[v].next_rank = 0.15 / n + 0.85 * sum;
        }
        change = 0;
        for (size_t v = 0; v < n; v++) { // hot
            change += fabs(graph[v].next_rank - graph[v].rank);
            graph[v].rank = graph[v].next_rank;
        }
    } while (change > 1e-14 && --rounds);

    int level = 0;
    for (bool grew = true; grew; level++) {
        grew = false;
        for (size_t v = 0; v < n; v++)
            for (size_t k = 0; graph[v].hops < 0 && k < graph[v].count; k++)
                if (graph[v].sources[k]->hops == level) {
                    graph[v].hops = level + 1;
                    grew = true;
                }
    }
    qsort(order, n, sizeof *order, by_rank);
    for (int k = 0; k < 3; k++)
        printf("%td %.8e %d of %d\n", order[k] - graph, order[k]->rank, order[k]->hops, level);
}
