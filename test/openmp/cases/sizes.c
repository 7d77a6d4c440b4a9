/* Programs that state the size of a team, and so know which thread has which iterations. */
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { N = 120 };
static long a[N], b[N];
static int place[N];

static void merged_alike(int n)
{
    long total = 5, top = 0, bins[4] = {0}, product = 1;
    double area = 0, step = 1.0 / n;
#pragma omp parallel for num_threads(4) reduction(+ : total) reduction(max : top) reduction(* : product)
    for (int i = 0; i < n; i++) { // launched
        total += a[i];
        if (a[i] > top)
            top = a[i];
        product *= a[i] == 9 ? -2 : 1;
    }
#pragma omp parallel for num_threads(4) reduction(+ : bins)
    for (int i = 0; i < n; i++) // ranks
        bins[a[i] & 3] += i;
#pragma omp parallel num_threads(4)
    {
        double part = 0, own = 0;
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < n; i++) { // launched
            part += sqrt(i);
            own = fmax(own, i % 50);
        }
#pragma omp critical
        {
            area += part * step;
            if ((long)own > top)
                top = (long)own;
        }
    }
    printf("%ld %ld %ld %ld %.9e\n", total, top, bins[1], product, area);
}

static void merged_otherwise(int n)
{
    long total = 0, heaviest = 0, maxima = 0;
#pragma omp parallel num_threads(4)
    {
        long part = 1;
#pragma omp for
        for (int i = 0; i < n; i++) // team: what its threads merge may depend
            part += a[i];
#pragma omp atomic
        total += part;
    }
#pragma omp parallel num_threads(4)
    {
        long part = 0;
#pragma omp for
        for (int i = 0; i < n; i++) // team: what its threads merge may depend
            part += a[i];
#pragma omp critical
        total += part + 1;
    }
#pragma omp parallel num_threads(4)
    {
        long load = 0;
#pragma omp for schedule(static)
        for (int i = 0; i < n; i++) // team: what its threads merge may depend
            load += a[i];
#pragma omp critical
        if (load > heaviest)
            heaviest = load;
    }
#pragma omp parallel for num_threads(4) schedule(static) reduction(+ : maxima)
    for (int i = 0; i < n; i++) // team: what its threads merge may depend
        if (a[i] > maxima)
            maxima = a[i];
    printf("%ld %ld %ld\n", total, heaviest, maxima);
}

static void in_order(int n)
{
    long table[4];
#pragma omp parallel for num_threads(2) schedule(static, 1)
    for (int i = 2; i < n; i++) // team: this
        b[place[i]] = b[place[i - 2]] + a[i];
#pragma omp parallel for num_threads(2) schedule(static) private(table)
    for (int i = 0; i < n; i++) { // team: this
        if (i % (N / 2) == 0)
            for (int k = 0; k < 4; k++)
                table[k] = i + k;
        b[i] += table[i & 3];
    }
    omp_set_num_threads(1);
#pragma omp parallel for schedule(dynamic)
    for (int i = 1; i < n; i++) // team: this
        b[a[i]] = b[a[i - 1]] / 2 + i;
}

/* A size is for its own region alone. */
static void one_after_another(int n)
{
    if (n > 2) {
#pragma omp parallel for num_threads(n / 30)
        for (int i = 0; i < n; i++) // launched
            b[i] = i;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) // launched
        b[i] += a[i];
}

int main(void)
{
    volatile int length = N;
    int n = length;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // launched
        a[i] = i * i % 31;
        place[i] = i * 7 % N;
    }
    merged_alike(n);
    merged_otherwise(n);
    one_after_another(n);
    in_order(n);
    for (int i = 0; i < n; i++)
        printf("%ld\n", b[i]);
}
