/* Pipelines whose rows end before, at and after the end of a block of columns, in both directions. */
#include <stdio.h>

enum { ROWS = 7, COLUMNS = 140 };
static unsigned grid[ROWS][COLUMNS];
static volatile int widths[] = {1, 2, 31, 32, 33, 34, 64, 65, 66, 96, 129};

__attribute__((noinline)) void upright(int width)
{
    for (int i = 1; i < ROWS; i++) // hot
        for (int j = 1; j <= width; j++)
            grid[i][j] = 3 * grid[i - 1][j] + 5 * grid[i][j - 1] + 1;
}

__attribute__((noinline)) void skewed(int width)
{
    for (int i = 1; i < ROWS; i++) // hot
        for (int j = 1; j < width + 1; j++)
            grid[i][j] = 3 * grid[i - 1][j + 1] + 5 * grid[i][j - 1] + 1;
}

__attribute__((noinline)) void steep_and_backwards(int width)
{
    for (int i = ROWS - 2; i >= 0; i--) // hot
        for (int j = width + 1; j >= 2; j--) {
            unsigned above = grid[i + 1][j - 2] + 7 * grid[i + 1][j];
            grid[i][j] = above + 5 * grid[i][j + 1] + 1;
        }
}

/* The waits name the row before and count columns, so these get none. */
__attribute__((noinline)) void strided(int width, int step)
{
    for (int i = 3; i < ROWS; i += step) // hot
        for (int j = 1; j <= width; j++)
            grid[i][j] = 3 * grid[i - step][j] + 5 * grid[i][j - 1] + 1;
}

__attribute__((noinline)) void from_real(int width)
{
    for (int i = 1; i < ROWS; i++) // hot
        for (int j = 1.0; j <= width; j++)
            grid[i][j] = 3 * grid[i - 1][j] + 5 * grid[i][j - 1] + 1;
}

int main(void)
{
    for (unsigned k = 0; k < sizeof widths / sizeof *widths; k++) {
        upright(widths[k]);
        skewed(widths[k]);
        steep_and_backwards(widths[k]);
        strided(widths[k], widths[1]);
        from_real(widths[k]);
        unsigned hash = 0;
        for (int i = 0; i < ROWS * COLUMNS; i++)
            hash = hash * 31 + grid[i / COLUMNS][i % COLUMNS];
        printf("%d %u\n", widths[k], hash);
    }
    return 0;
}
