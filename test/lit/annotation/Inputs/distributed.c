/* Arrays that can be distributed: aligned, inherited, on the heap and on a template; and two that cannot. */
#include <stdio.h>
#include <stdlib.h>

#define N 200
static unsigned now[N][N];
static unsigned next[N][N];
static unsigned edge[N];
static unsigned coarse[4000];
static unsigned fine[4100];
static unsigned seeded[4000] = {7};

static void smooth(unsigned to[N][N], unsigned from[N][N])
{
    for (int i = 2; i < N - 1; i++) // hot
        for (int j = 1; j < N - 1; j++)
            to[i][j] = from[i - 2][j] + 3 * from[i + 1][j + 1] + from[i][j - 1];
}

static unsigned plates(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            now[i][j] = next[i][j] = 7u * i + j;
    for (int step = 0; step < 3; step++) {
        smooth(next, now);
        smooth(now, next);
    }
    for (int i = 0; i < N; i++) { // hot
        edge[i] = 0;
        for (int j = 0; j < N; j++)
            edge[i] += now[i][j] * next[5][j];
    }
    printf("%u\n", edge[N / 2]);
    unsigned sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += now[i][j] * (edge[i] + j);
    return sum;
}

static unsigned lines(void)
{
    unsigned sum = 0;
    for (int i = 0; i < 4100; i++)
        fine[i] = 3u * i;
    for (int i = 0; i < 4000; i++) // hot
        coarse[i] = fine[i + 1] ^ seeded[i];
    for (int i = 0; i < 4000; i++)
        sum += coarse[i] * i;
    return sum;
}

static unsigned heap(int n)
{
    unsigned (*wave)[N];
    unsigned *early = malloc(n * sizeof *early), sum = 0;
    wave = malloc(n * sizeof *wave);
    for (int i = 0; i < n; i++)
        early[i] = i;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < N; j++)
            wave[i][j] = i ^ j;
    for (int i = 1; i < n; i++) // hot
        for (int j = 1; j < N; j++)
            wave[i][j] += wave[i - 1][j] + 3 * wave[i][j - 1];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < N; j++)
            sum += wave[i][j] * early[i];
    free(wave);
    free(early);
    return sum;
}

int main(int argc, char **argv)
{
    printf("%u\n", plates());
    printf("%u\n", lines());
    printf("%u\n", heap(149 + argc));
    return 0;
}
