/* A wave on a membrane, on allocated arrays that are global. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 900, STEPS = 1500 };

static double *height, *speed;
static int n;

static void advance(void)
{
    for (int j = 1; j < n - 1; j++)
        for (int i = j * n + 1; i < j * n + n - 1; i++)
            speed[i] += 0.2 * (height[i - 1] + height[i + 1] + height[i - n] + height[i + n] - 4 * height[i]);
    for (int i = 0; i < n * n; i++)
        height[i] += speed[i];
}

int main(int argc, char **argv)
{
    (void)argv;
    n = SIZE + argc - 1;
    height = malloc(sizeof(double) * n * n);
    speed = calloc((size_t)n * n, sizeof(double));
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            height[j * n + i] = (i * j + i) % 23;
    for (int step = 0; step < STEPS; step++)
        advance();
    printf("%.9e\n", height[n / 2 * n + n / 3]);
}
