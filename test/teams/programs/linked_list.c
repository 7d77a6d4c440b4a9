// Each thread builds a list that the next one reads and a third frees.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Node {
    struct Node *next;
    const char *label;
    long (*weigh)(long);
    long value;
} Node;

static long twice(long value)
{
    return 2 * value;
}

static long squared(long value)
{
    return value * value;
}

static long total_of(const Node *node)
{
    long total = 0;
    for (; node; node = node->next)
        total = total * 3 % 1000003 + node->weigh(node->value) + (long)strlen(node->label);
    return total;
}

int main(int argc, char **argv)
{
    int team = omp_get_max_threads();
    Node **heads = calloc(team, sizeof *heads);
    long *totals = calloc(team, sizeof *totals), **grown = calloc(team, sizeof *grown);
#pragma omp parallel // spreads
    {
        int me = omp_get_thread_num();
        for (int i = 0; i < 900 + me; i++) {
            Node *node = malloc(sizeof *node + i % 5 * 400);
            *node =
                (Node){heads[me], i % 2 ? "odd" : argv[0] + strlen(argv[0]), i % 3 ? twice : squared, i + me + argc};
            heads[me] = node;
        }
        for (int size = 1; size <= 1 << 15; size *= 8) {
            grown[me] = realloc(grown[me], size * sizeof(long));
            grown[me][size - 1] = grown[me][size / 8 - (size > 1)] * (size > 1) + me + 1;
        }
        for (int i = 0; i < 300; i++) {
            long *zeros = calloc(5 + i * 37 % 400, sizeof *zeros), *scratch = malloc(8 + i * 53 % 3000);
            *scratch = zeros[4] + i;
            zeros[4] = total_of(i ? NULL : heads[me]) + 1;
            heads[me]->value += *scratch;
            free(i % 2 ? zeros : scratch);
            free(i % 2 ? scratch : zeros);
        }
#pragma omp barrier
        totals[me] = total_of(heads[(me + 1) % team]) + grown[(me + 1) % team][(1 << 15) - 1];
    }
    for (int i = 0; i < team; i++) {
        printf("%ld %ld\n", totals[i], total_of(heads[i]));
        free(grown[i]);
    }
#pragma omp parallel // spreads
    for (Node **head = &heads[(omp_get_thread_num() + 2) % team], *node; (node = *head); free(node))
        *head = node->next;
    printf("%d\n", heads[0] || heads[team - 1]);
}
