/* One loop for each clause. */
#include <stdio.h>

enum { N = 2000, SIDE = 40 };
static int a[N], b[N], cube[SIDE][SIDE][SIDE], scratch[4];

static int through_scratch(int x)
{
    for (int k = 0; k < 4; k++)
        scratch[k] = x + k;
    return scratch[x & 3];
}

void neighbours(void)
{
    int t;
    for (int i = 0; i < N; i++) {
        t = i * 37 % 101;
        a[i] = t * t;
    }
    for (int i = 0; i < N; i++)
        b[i] = a[N - 1 - i] - i;
}

void deep(void)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            for (int k = 0; k < SIDE; k++)
                cube[i][j][k] = a[i + j] - k;
}

void triangle(void)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < SIDE; k++)
                cube[i][j][k] *= 3;
}

int reductions(void)
{
    int bins[8] = {0}, most = 0;
    for (int i = 0; i < N; i++) {
        bins[a[i] & 7]++;
        most = b[i] > most ? b[i] : most;
    }
    return bins[1] + 3 * bins[4] + most;
}

int position(void)
{
    int least = b[0], at = 0;
    for (int i = 0; i < N; i++)
        if (b[i] < least) {
            least = b[i];
            at = i;
        }
    return at + least;
}

void callee(void)
{
    for (int i = 0; i < N; i++)
        a[i] = through_scratch(b[i]);
}

int variable_size(int size)
{
    int row[size], sum = 0;
    for (int i = 0; i < SIDE; i++) {
        for (int k = 0; k < size; k++)
            row[k] = cube[i][1][k] + a[i];
        for (int k = 0; k < size; k++)
            sum += row[size - 1 - k] * k;
    }
    return sum;
}

int main(int argc, char **argv)
{
    neighbours();
    deep();
    triangle();
    printf("%d %d\n", reductions(), position());
    callee();
    printf("%d\n", variable_size(SIDE - argc));
    return 0;
}
