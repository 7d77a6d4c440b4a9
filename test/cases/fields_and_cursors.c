/* Updates of several fields at once, cursors that start at a field, complements, and integers passed by address. */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, BINS = 4 };
typedef struct { double x, y; } Pair;
typedef struct { double value, result; int link; } Item;
typedef struct { Item *items, *spare; int count; } Table;

static int bin[N];
static double layers[2][40][40], line[N + 1];
static int one = 1, changed = 1;

static void scatter(void)
{
    static double complex sums[BINS], turns[BINS] = {1, 1, 1, 1};
    static Pair mixed[BINS], crossed[BINS];
    for (int i = 0; i < N; i++) // expect: parallel reduction(sum:sums)
        sums[bin[i]] += i + 2 * I;
    for (int i = 0; i < N; i++) // expect: unproven
        turns[bin[i]] *= I;
    for (int i = 0; i < N; i++) { // expect: unproven
        double x = mixed[bin[i]].x, y = mixed[bin[i]].y;
        mixed[bin[i]].x = x + y;
        mixed[bin[i]].y = y + 1;
    }
    for (int i = 1; i < N; i++) { // expect: sequential
        double x = crossed[bin[i]].x, y = crossed[bin[i]].y;
        crossed[bin[i - 1] & 1].y += 1;
        crossed[bin[i]].x = x + 2;
        crossed[bin[i]].y = y + 3;
    }
    for (int k = 0; k < BINS; k++)
        printf("%g %g %g %g %g %g\n", creal(sums[k]), cimag(sums[k]), creal(turns[k]), mixed[k].x, crossed[k].x, crossed[k].y);
}

void follow(Table *table)
{
    for (Item *item = table->items; item != table->items + table->count; item++) // hot
        for (int k = item->link; k >= 0; k = k / 2 - 1 - table->items[k].link % 2)
            item->result += table->items[k].value;
}

void accumulate(Table *table)
{
    for (Item *item = table->items; item != table->items + table->count; item++) // expect: sequential
        item->result += table->items[item->link].result / 2;
}

void after_swap(Table *table)
{
    Item *item = table->items;
    table->items = table->spare;
    for (int i = 0; i < table->count - 1; i++)
        item[i + 1].value = table->items[i].value + 1;
}

static void copy(int *count, int *stride, const double *from, double *to)
{
    for (int i = 0; i < *count; i++)
        to[i * *stride] = from[i * *stride] + 1;
}

static void reset(int *stride)
{
    *stride = 0;
}

int main(int argc, char **argv)
{
    Table table = {calloc(N + 1, sizeof(Item)), NULL, N};
    for (int i = 0; i < N; i++) {
        bin[i] = i * i / 7 % BINS;
        table.items[i] = (Item){i % 5, 0, i * 31 % N / 2};
    }
    scatter();
    follow(&table);
    accumulate(&table);
    table.spare = table.items + argc - 1;
    after_swap(&table);
    printf("%g %g\n", table.items[N - 1].result, table.items[N - 1].value);

    for (int t = 0; t < 4 * argc; t++)
        for (int i = 1; i < 38 + argc; i++) // hot
            for (int j = 0; j < 40; j++)
                layers[~t & 1][i][j] = layers[t & 1][i - 1][j] + layers[t & 1][i + 1][j] + j;
    for (unsigned i = 0; i < N; i++) // expect: sequential
        line[i] = line[~i + N] + i;
    int width = 40;
    for (int i = 1; i < 40; i++) // hot
        copy(&width, &one, layers[0][0], layers[0][i]);
    reset(&changed);
    for (int i = 1; i < 40; i++)
        copy(&width, &changed, layers[0][0], layers[1][i]);
    printf("%g %g %g %g\n", layers[0][20][7], layers[1][20][7], layers[1][20][0], line[N - 2]);
}
