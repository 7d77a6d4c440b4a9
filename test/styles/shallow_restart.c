/* Shallow water in variable-length arrays, with function pointers for walls, and longjmp back to a restart file.
 * small: 20 9
 * large: 1000 240
 */
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { H, HU, HV, FIELDS };
static jmp_buf unstable;

static void reflect(int n, double q[][n + 2][FIELDS])
{
    for (int k = 1; k <= n; k++) {
        memcpy(q[0][k], q[1][k], sizeof q[0][k]);
        memcpy(q[n + 1][k], q[n][k], sizeof q[0][k]);
        memcpy(q[k][0], q[k][1], sizeof q[0][k]);
        memcpy(q[k][n + 1], q[k][n], sizeof q[0][k]);
        q[0][k][HU] *= -1, q[n + 1][k][HU] *= -1, q[k][0][HV] *= -1, q[k][n + 1][HV] *= -1;
    }
}

void (*walls)(int n, double q[][n + 2][FIELDS]) = reflect;

static void flux(const double q[static FIELDS], int along, double f[static FIELDS])
{
    for (int m = 0; m < FIELDS; m++)
        f[m] = q[m] * q[along] / q[H];
    f[along] += 4.9 * q[H] * q[H];
}

static void advance(int n, double dt, double from[][n + 2][FIELDS], double to[][n + 2][FIELDS])
{
    walls(n, from);
    double fastest = 0;
    for (int i = 1; i <= n; i++) // hot
        for (int j = 1; j <= n; j++) {
            double east[FIELDS], west[FIELDS], north[FIELDS], south[FIELDS];
            flux(from[i + 1][j], HU, east), flux(from[i - 1][j], HU, west);
            flux(from[i][j + 1], HV, north), flux(from[i][j - 1], HV, south);
            for (int m = 0; m < FIELDS; m++)
                to[i][j][m] = (from[i + 1][j][m] + from[i - 1][j][m] + from[i][j + 1][m] + from[i][j - 1][m]) / 4 -
                              dt / 2 * (east[m] - west[m] + north[m] - south[m]);
            fastest = fmax(fastest, sqrt(9.8 * fabs(to[i][j][H])));
        }
    if (fastest * dt > 0.5)
        longjmp(unstable, 1);
}

int main(int argc, char **argv)
{
    const int n = atoi(argv[1]), steps = atoi(argv[2]);
    double(*q)[n + 2][n + 2][FIELDS] = calloc(2, sizeof *q);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            q[0][i][j][H] = 1 + (hypot(i - n / 3, j - n / 2) < n / 5 + 0.5);
    FILE *restart = tmpfile();
    fwrite(q[0], sizeof *q, 1, restart);

    volatile double dt = 0.4;
    if (setjmp(unstable)) {
        printf("again with %g\n", dt /= 2);
        rewind(restart);
        if (fread(q[0], sizeof *q, 1, restart) != 1)
            return 1;
    }
    for (int t = 0; t < steps; t++)
        advance(n, dt, q[t % 2], q[(t + 1) % 2]);

    double profile[n + 1];
    for (int i = 1; i <= n; i++) {
        profile[i] = 0;
        for (int j = 1; j <= n; j++)
            profile[i] += q[steps % 2][i][j][H];
    }
    printf("%.9e %.9e\n", profile[n / 3], profile[n / 2]);
}
