/* A loop that is far too short for threads, entered very often: what Heddle's test of the work costs.
 * large: 24 30000000
 */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void relax(int n, double *x, const double *goal)
{
    for (int i = 0; i < n; i++)
        x[i] += 0.25 * (goal[i] - x[i]);
}

int main(int argc, char **argv)
{
    static double x[1024], goal[1024];
    int n = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (n < 1 || n > 1024)
        return EXIT_FAILURE;
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        goal[round & 15] = (double)(round & 255);
        relax(n, x, goal);
    }
    printf("%.10g\n", x[n / 2]);
    return EXIT_SUCCESS;
}
