// The clauses of `parallel`, and regions.
// RUN: %everywhere %s
#include <math.h>
#include <stdio.h>

#define max(a, b) ((a) > (b) ? (a) : (b))
enum { ROWS = 21, COLS = 13 };

#pragma dvm array distribute[block][block] shadow[2:2][1]
double grid[ROWS][COLS];
#pragma dvm array align([r][c] with grid[r][c])
double next[ROWS][COLS];
#pragma dvm array align([r] with grid[r][])
long weight[ROWS];
int order[ROWS], shuffled[ROWS];
int i, j, k;
double cube[6][7][8];

static void reduce(void)
{
    double sum = 1, product = 2, high = -1, low = 1e9;
    int all = -1, any = 0, odd = 5, high_at[2] = {0, 0}, low_at = 0, bins[4] = {3};
#pragma dvm region in(grid) inout(sum, product, all, any, odd)
    {
#pragma dvm parallel([r][c] on grid[r][c]) reduction(sum(sum), product(product)), \
    reduction(and(all), or(any), xor(odd))
        for (int r = 0; r < ROWS; r++)
            for (int c = 0; c < COLS; c++) {
                sum += grid[r][c];
                product *= 1 + grid[r][c] * 1e-4;
                all &= r * c | 64;
                any |= r << c;
                odd ^= r * 37 + c;
            }
#pragma dvm parallel([r][c] on grid[r][c]) reduction(maxloc(high, high_at, 2), minloc(low, low_at))
        for (int r = 0; r < ROWS; r++)
            for (int c = 0; c < COLS; c++) {
                if (grid[r][c] > high) {
                    high = grid[r][c];
                    high_at[0] = r;
                    high_at[1] = c;
                }
                if (grid[r][c] < low) {
                    low = grid[r][c];
                    low_at = r * COLS + c;
                }
            }
    }
#pragma dvm parallel([r] on weight[r]) reduction(sum(bins))
    for (int r = 0; r < ROWS; r++)
        bins[weight[r] & 3] += r;
    printf("%.9e %.9e %d %d %d\n", sum, product, all, any, odd);
    printf("%e at %d %d, %e at %d; %d %d\n", high, high_at[0], high_at[1], low, low_at, bins[0], bins[3]);
}

int main(void)
{
    double window[3], old;
    float change = 0;
#pragma dvm region out(grid, next, weight) targets(HOST, CUDA) async
    {
#pragma dvm parallel([i][j] on grid[i][j]) cuda_block(32, 4)
        for (i = 0; i < ROWS; i++)
            for (j = 0; j < COLS; j++)
                grid[i][j] = next[i][j] = (i * 31 + j * j * 17) % 101;
#pragma dvm parallel([i] on weight[i])
        for (i = ROWS - 1; i >= 0; i--)
            weight[i] = i * i + i / 3;
    }
    for (int step = 0; step < 3; step++) {
#pragma dvm actual(change)
#pragma dvm region inlocal(next)
        {
#pragma dvm parallel([i][j] on next[i][j]) private(window) shadow_renew(grid[2:2][1:1](corner)) remote_access(grid[0][])
            for (i = 2; i < ROWS - 2; i++)
                for (j = 1; j < COLS - 1; j++) {
                    window[0] = grid[i - 2][j - 1];
                    window[1] = grid[i + 2][j + 1];
                    window[2] = grid[0][j];
                    next[i][j] = window[(i + j) % 3] + window[1] / 8;
                }
#pragma dvm parallel([i][j] on grid[i][j]) across(out: grid[1:1][1:1]) stage(3) private(old) reduction(max(change))
            for (i = 1; i < ROWS - 1; i++)
                for (j = 1; j < COLS - 1; j++) {
                    old = grid[i][j];
                    grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1] + next[i][j]) / 5;
                    change = max(fabs(old - grid[i][j]), change);
                }
            // Only the directive says that the red cells do not read each other.
#pragma dvm parallel([i][j] on grid[i][j]) shadow_renew(grid)
            for (i = 1; i < ROWS - 1; i++)
                for (j = 1; j < COLS - 1; j++)
                    if ((i + j) % 2)
                        grid[i][j] += (grid[i - 1][j] - grid[i][j + 1]) / 4;
#pragma dvm host_section
            {
#pragma dvm get_actual(grid[5][3:4], change)
                printf("%e %e\n", grid[5][4], change);
            }
        }
        // The host's change needs no `actual`.
        grid[7][7] = step;
    }
    for (int r = 0; r < ROWS; r++)
        order[r] = r * 5 % ROWS;
#pragma dvm region targets(HOST)
    {
#pragma dvm parallel([r]) tie(order[r], next[r][])
        for (int r = 0; r < ROWS; r += 2) // no device
            next[r][0] = order[r];
    }
#pragma dvm parallel(1)
    for (int r = 0; r < ROWS; r++) // on rank 0
        shuffled[order[r]] = r;
#pragma dvm remote_access(next[6][0])
    {
        printf("%g %d\n", next[6][0], shuffled[4]);
    }
#pragma dvm parallel(3) across(cube[1:0][1:0][1:0])
    for (i = 1; i < 6; i++)
        for (j = 1; j < 7; j++)
            for (k = 1; k < 8; k++)
                cube[i][j][k] = cube[i - 1][j][k] + cube[i][j - 1][k] + cube[i][j][k - 1] + 1;
    printf("%g\n", cube[5][6][7]);
    reduce();
}
