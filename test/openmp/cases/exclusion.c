/* `critical` and `atomic` in loops and after them. */
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { N = 150 };
static double a[N], g[N][N];
static long hits;

static void count_hit(int weight)
{
#pragma omp critical(hits)
    hits += weight;
}

static void within(int n)
{
    double sum = 0, top = -1;
    int count = 0, at = -1, bins[8] = {0}, taken = 0, list[N];
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // launched
#pragma omp atomic
        sum += a[i];
        if (a[i] > 20) {
#pragma omp atomic
            count++;
            count_hit(i);
        }
    }
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) { // launched
#pragma omp critical
        if (a[i] > top)
            top = a[i], at = i;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // ranks
#pragma omp atomic
        bins[(int)a[i] & 7] += i;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // team: this
        int slot;
        if (a[i] > 9) {
#pragma omp atomic capture
            slot = taken++;
            list[slot] = i;
        }
    }
    while (taken)
        hits += list[--taken];
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // team: this
#pragma omp critical
        a[(int)g[0][i] % 5] = a[(int)g[0][i] % 5] * 2 / 2 + 1;
    }
    printf("%.9e %d %g %d %d %ld %g\n", sum, count, top, at, bins[3], hits, a[0]);
}

static void tails(int n)
{
    double difference = 0, own;
    long bins[4] = {0}, total = 0;
#pragma omp parallel private(own)
    {
        own = 0;
#pragma omp for collapse(2)
        for (int i = 0; i < n; i++) // launched
            for (int j = 0; j < n; j++)
                if (own < fabs(g[i][j] - a[i]))
                    own = fabs(g[i][j] - a[i]);
#pragma omp critical
        if (difference < own)
            difference = own;
    }
#pragma omp parallel
    {
        long mine[4] = {0};
#pragma omp for nowait
        for (int i = 0; i < n; i++) // ranks
            mine[(int)a[i] & 3] += i;
        for (int b = 0; b < 4; b++)
#pragma omp atomic
            bins[b] += mine[b];
    }
#pragma omp parallel
    for (int step = 0; step < 3; step++) {
        long part = 0;
#pragma omp for schedule(guided)
        for (int i = 0; i < n; i++) // launched
            part += (long)a[i] + total % 7;
#pragma omp atomic
        total += part;
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < n; i++) // launched
            a[i] += total % 3;
    }
#pragma omp parallel reduction(+ : total)
    {
        double top = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++) { // launched
            total += i;
            top = fmax(top, a[i] * 9);
        }
        if (top > 0) {
#pragma omp critical
            difference = fmax(top, difference);
        }
    }
    printf("%.9e %ld %ld %ld\n", difference, bins[0], bins[3], total);
}

/* Only the first loop pays, so the second one's team merges into what that has left elsewhere. */
static void merge_after_launch(int n)
{
    static double sums[N * 400];
#pragma omp parallel
    for (int step = 0; step < 20; step++) {
        double part = 0;
#pragma omp for
        for (int i = 0; i < n * 400; i++) // launched
            sums[i] += sqrt(i + step);
#pragma omp for nowait
        for (int i = 0; i < n; i++) // launched
            part += a[i];
#pragma omp atomic
        sums[n * 399] += part;
#pragma omp barrier
    }
    printf("%.9e\n", sums[n * 399]);
}

static void visible_teams(int n)
{
    int threads = 0, size = 0;
    long total = 0;
#pragma omp parallel num_threads(4)
    {
        long part = 0;
#pragma omp for
        for (int i = 0; i < n; i++) // team: after a loop, each thread does more than to merge
            part += i;
#pragma omp critical
        total += part, threads++;
    }
#pragma omp parallel for num_threads(3) schedule(static, 1) reduction(+ : size)
    for (int i = 0; i < n; i++) // team: it calls `omp_get_thread_num`
        size += omp_get_thread_num();
#pragma omp parallel for ordered schedule(dynamic)
    for (int i = 0; i < 4; i++) { // team: it has `ordered`
#pragma omp ordered
        printf("%d ", i);
    }
    printf("%d %d %ld\n", threads, size, total);
}

static long nested_total;

static void add_all(int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp atomic
        nested_total += i % 3;
    }
}

int main(int argc, char **argv)
{
    int n = N - 1 + argc;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { // launched
        a[i] = i * i % 31 + i * 1e-3;
        for (int j = 0; j < n; j++)
            g[i][j] = (i + j * 3) % 41;
    }
    within(n);
    tails(n);
    tails(argc - 1);
    merge_after_launch(n);
    visible_teams(n);
    add_all(n);
#pragma omp parallel num_threads(3)
    add_all(100000);
    printf("%ld\n", nested_total);
}
