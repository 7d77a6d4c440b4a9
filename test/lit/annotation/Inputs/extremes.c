// Extremes that start at an infinity or a NaN, and that no element replaces.
#include <math.h>
#include <stdio.h>

double rising[1000], infinite[1000], missing[1000];

double least(const double *x, int n, double found)
{
    for (int i = 0; i < n; i++)
        if (x[i] < found)
            found = x[i];
    return found;
}

double most(const double *x, int n, double found)
{
    for (int i = 0; i < n; i++)
        found = fmax(found, -1 - x[i]);
    return found;
}

double from_zero(const double *x, int n)
{
    double found = 0;
    for (int i = 0; i < n; i++)
        found = fmax(found, x[i]);
    return found;
}

float bins(int n)
{
    float found[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < n; i++)
        if ((float)rising[i] > found[i & 1])
            found[i & 1] = (float)rising[i];
    return found[3];
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 1000; i++) {
        rising[i] = i;
        infinite[i] = INFINITY;
        missing[i] = NAN;
    }
    for (int n = argc - 1; n <= 1000; n += 1000) {
        printf("%g %g %g\n", least(infinite, n, INFINITY), least(missing, n, INFINITY), least(rising, n, 5));
        printf("%g %g %g\n", most(infinite, n, -INFINITY), most(rising, n, NAN), from_zero(missing, n));
        printf("%d %d %g\n", !!isnan(least(rising, n, NAN)), !!isnan(most(missing, n, NAN)), bins(n));
    }
}
