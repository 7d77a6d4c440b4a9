/* Variables that need copies, and whose declarations or first assignments mislead. */
#include <stdio.h>

enum { N = 9000, ROWS = 70 };
static int a[N], b[N];
extern int unsized[], bins[];

static int count_calls(void)
{
    static int row;
#pragma omp threadprivate(row)
    return ++row;
}

static int row[20];

__attribute__((noinline)) static int ends_of_row(int x)
{
    for (int k = 0; k < 20; k++)
        row[k] = x * k;
    return row[3] + row[19];
}

static void namesake(void)
{
    for (int i = 0; i < N; i++) // hot
        b[i] += ends_of_row(a[i]);
}

static int column, total, table[ROWS][ROWS][ROWS];

__attribute__((noinline)) static int twice_column(void)
{
    return 2 * column;
}

__attribute__((noinline)) static int twice_total(void)
{
    return 2 * total;
}

/* Neither `collapse` nor `simd` takes a `threadprivate` variable. */
static void inner_loops(void)
{
    for (int i = 0; i < ROWS; i++) // hot
        for (column = 0; column < ROWS; column++)
            for (int k = 0; k < ROWS; k++)
                table[i][column][k] = twice_column() + k;
    for (int i = 0; i < ROWS; i++) { // hot
        total = 0;
        for (int k = 0; k < N; k++)
            total += a[k] + i;
        b[i] += twice_total() + table[i][3][4];
    }
}

static void constant_member(void)
{
    struct {
        const int offset;
        int parts[30];
    } kept = {1};
    for (int i = 0; i < N; i++) { // hot
        for (int k = 0; k < 30; k++)
            kept.parts[k] = a[i] + k;
        b[i] += kept.parts[a[i] & 15] + kept.offset;
    }
}

static void without_lengths(void)
{
    for (int i = 0; i < N; i++) { // hot
        for (int k = 0; k < 20; k++)
            unsized[k] = a[i] * k;
        b[i] += unsized[3] + unsized[19];
    }
    for (int i = 0; i < N; i++) // hot
        bins[a[i] & 15]++;
}

int unsized[20], bins[16];

static void past_the_assignment(void)
{
    int latest;
    for (int i = 0; i < N; i++) { // hot
        switch (a[i]) {
        case 0:
            b[i]++;
            latest = 5;
        default:
            b[i] += latest;
        }
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 97;
    namesake();
    inner_loops();
    constant_member();
    without_lengths();
    past_the_assignment();
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + b[i];
    printf("%u %d %d\n", hash, bins[3], count_calls());
    return 0;
}
