/* Each guard is called once where it holds, and once where threads would give another result. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, ROWS = 60, COLUMNS = 40 };
static unsigned pool[2 * N];
static int order[N];

void shift(unsigned *to, const unsigned *from, int n)
{
    for (int i = 0; i < n; i++) // hot
        to[i] = 3 * from[i] + 1;
}

void flat(unsigned *a, int rows, int columns, int stride)
{
    for (int i = 0; i < rows; i++) // hot
        for (int j = 0; j < columns; j++)
            a[i * stride + j] = 5 * a[i * stride + j] + i;
}

void add_rows(unsigned **to, unsigned **from, int rows, int columns)
{
    for (int i = 0; i < rows; i++) // hot
        for (int j = 0; j < columns; j++)
            to[i][j] = 7 * to[i][j] + from[i][j] + i;
}

void total(unsigned *sum, const unsigned *a, int n)
{
    for (int i = 0; i < n; i++) // hot
        *sum += a[i];
}

void scatter(unsigned *a, const int *index, int n)
{
    for (int i = 0; i < n; i++) // hot
        a[index[i]] = 3 * a[index[i]] + i;
}

static void show(const char *name)
{
    unsigned hash = 0;
    for (int i = 0; i < 2 * N; i++)
        hash = hash * 31 + pool[i];
    printf("%s %u\n", name, hash);
}

int main(void)
{
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        unsigned *to[ROWS], *from[ROWS];
        shift(pool + (overlaps ? 1 : N), pool, N);
        show("shift");
        flat(pool, ROWS, COLUMNS, overlaps ? 1 : COLUMNS);
        show("flat");
        for (int crossed = 0; crossed < 2; crossed++) {
            for (int i = 0; i < ROWS; i++) {
                to[i] = pool + (overlaps && !crossed ? 0 : 2 * (i + 1) * COLUMNS);
                from[i] = pool + (overlaps && crossed ? 2 * i * COLUMNS : (2 * i + 3) * COLUMNS);
            }
            add_rows(to, from, ROWS, COLUMNS);
            show("rows");
        }
        total(pool + (overlaps ? N - 9 : N), pool, N);
        show("total");
        for (int i = 0; i < N; i++)
            order[i] = overlaps ? i % 7 : N - 1 - i;
        scatter(pool, order, N);
        show("scatter");
    }
    return 0;
}
