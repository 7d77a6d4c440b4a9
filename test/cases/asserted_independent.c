/* `#pragma heddle independent` settles what the analysis cannot know, and never what it knows to be false. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
static double a[N], b[N], c[N];
static int order[N], colour[N];

static double twice(double x) { return 2 * x; }
double (*volatile chosen)(double) = twice;

static void scatter(int n, double *to, const double *from, const int *where)
{
#pragma heddle independent(to)
    for (int i = 0; i < n; i++) // hot
        to[where[i] * 7 % n] += from[i];
}

static void relax(int n)
{
#pragma heddle independent
    for (int i = 0; i < n / 2; i++) // hot
        a[colour[i]] += a[colour[i] + 1] * 0.5;
}

static void apply(int n, double (*f)(double))
{
#pragma heddle independent(f)
    for (int i = 0; i < n; i++) // hot
        c[i] = f(b[i]);
}

static void only_the_named_array(int n)
{
#pragma heddle independent(a)
    for (int i = 0; i < n; i++) { // expect: sequential blocker(dependence)
        a[order[i]] += 1;
        b[order[i] / 2] = b[order[i] / 3] * 0.5 + i;
    }
}

static void contradicted(int n)
{
#pragma heddle independent
    for (int i = 1; i < n; i++) // expect: sequential blocker(dependence)
        c[i] += c[i - 1] * 0.25;
#pragma heddle independent
    for (int i = 0; i < 3; i++) // expect: sequential blocker(io)
        printf("%g\n", c[i]);
}

int main(int argc, char **argv)
{
    int n = N + 1 - argc;
    for (int i = 0; i < N; i++) {
        order[i] = i * 11 % N;
        colour[i] = 2 * (i * 13 % (N / 2));
        b[i] = i % 17;
    }
    scatter(n, a, b, order);
    relax(n);
    apply(n, chosen);
    only_the_named_array(n);
    contradicted(n);
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + (unsigned long)(8 * (a[i] + 3 * b[i] + 5 * c[i]));
    printf("%lu\n", hash);
}
