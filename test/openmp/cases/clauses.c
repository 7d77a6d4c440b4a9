/* Each clause of `parallel for`. */
#include <stdio.h>
#include <string.h>

enum { N = 203 };
static double a[N], b[N], g[N][N];
static int k[N];
static double global_sum, global_scratch;
static int global_counter;

typedef struct {
    double x, y;
    int tag;
} Point;

static void show(const char *name)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += (a[i] + 2 * b[i] + k[i] + g[i][i * 7 % N]) * (i % 11 + 1);
    printf("%s %.9e\n", name, sum);
}

static void privates(int n)
{
    int i, j;
    double t = -1, scale = 1.5, row[8], table[4] = {1, 2, 3, 4}, sized[n / 20];
    Point p = {1, 2, 3}, q;
#pragma omp parallel for private(t) firstprivate(scale, table, p)
    for (i = 0; i < n; i++) { // launched
        t = i * scale;
        a[i] = t + table[i % 4] + p.y;
        k[i] = i * i % 17 + p.tag;
    }
#pragma omp parallel for private(row, j, q)
    for (i = 0; i < n; i++) { // launched
        for (j = 0; j < 8; j++)
            row[j] = a[i] * j;
        q = (Point){row[3], row[k[i] % 8]};
        b[i] = q.x - q.y;
    }
#pragma omp parallel for private(sized, j)
    for (i = 0; i < n; i++) { // ranks
        for (j = 0; j < n / 20; j++)
            sized[j] = a[i] + j;
        for (j = 0; j < n / 20; j++)
            b[i] += sized[n / 20 - 1 - j] * j;
    }
#pragma omp parallel for private(global_scratch)
    for (global_counter = 0; global_counter < n; global_counter++) { // launched
        global_scratch = a[global_counter];
        b[global_counter] += global_scratch;
    }
    printf("%g %g %d\n", t, global_scratch, global_counter);
    show("privates");
}

static void last_values(int n)
{
    int i, found = -1, step = 5;
    double t = 0, both = 2, row[3];
    Point p;
#pragma omp parallel for lastprivate(i, t)
    for (i = 0; i < n; i += 3) { // launched
        t = a[i] + 1;
        b[i] = t;
    }
    printf("%d %g\n", i, t);
#pragma omp parallel for lastprivate(row, p) schedule(monotonic : dynamic, 4)
    for (i = 0; i < n; i++) { // ranks
        row[0] = i, row[1] = a[i], row[2] = b[i];
        p = (Point){row[1], row[2], i};
        b[i] += p.x;
    }
    printf("%g %g %g %g %d\n", row[0], row[1], row[2], p.y, p.tag);
#pragma omp parallel for firstprivate(both) lastprivate(both)
    for (i = 0; i < n; i++) // launched
        a[i] *= both;
#pragma omp parallel for lastprivate(conditional : found)
    for (i = 0; i < n; i++)
        if (k[i] == 7)
            found = i;
#pragma omp parallel for linear(step : 2)
    for (i = 0; i < n / 3; i++) { // launched
        b[step] = i;
        step += 2;
    }
    printf("%g %d %d\n", both, found, step);
    show("last values");
}

static void reductions(int n)
{
    double sum = 1, product = 2, low = 1e9, high = -1e9, difference = 5;
    float single = 0;
    unsigned all = ~0u, any = 0, odd = 1;
    int every = 1, some = 0, least = 99;
    long counts[17] = {3};
    short small = 0;
#pragma omp parallel for reduction(+ : sum, global_sum, single, small) reduction(* : product) reduction(- : difference)
    for (int i = 0; i < n; i++) { // launched
        sum += a[i];
        global_sum = b[i] + global_sum;
        single += k[i];
        small += k[i];
        product *= 1 + k[i] * 1e-3;
        difference -= b[i];
    }
#pragma omp parallel for reduction(min : low, least) reduction(max : high)
    for (int i = 0; i < n; i++) { // launched
        if (a[i] < low)
            low = a[i];
        high = high > b[i] ? high : b[i];
        least = k[i] < least ? k[i] : least;
    }
#pragma omp parallel for reduction(& : all) reduction(| : any) reduction(^ : odd)
    for (int i = 0; i < n; i++) { // launched
        all &= k[i] | 64;
        any |= k[i];
        odd ^= k[i] * i;
    }
#pragma omp parallel for reduction(&& : every) reduction(|| : some)
    for (int i = 0; i < n; i++) { // launched
        every = every && k[i] > 2;
        some = some || k[i] == 7;
    }
    printf("%.9e %.9e %.9e %.9e %g %d\n", sum, global_sum, product, difference, single, small);
    printf("%g %g %d %u %u %u %d %d\n", low, high, least, all, any, odd, every, some);
#pragma omp parallel for reduction(+ : counts)
    for (int i = 0; i < n; i++) // ranks
        counts[k[i] % 17] += i;
    long *part = counts + 2;
#pragma omp parallel for reduction(+ : part[ : n / 20])
    for (int i = 0; i < n; i++) // ranks
        for (int j = 0; j < n / 20; j++)
            part[j] += k[i] ^ j;
#pragma omp parallel for reduction(+ : counts[3 : 4])
    for (int i = 0; i < n; i++)
        counts[3 + i % 4] += k[i];
    for (int i = 0; i < 17; i++)
        printf("%ld ", counts[i]);
    some = 0;
#pragma omp parallel for reduction(| : some)
    for (int i = 0; i < n; i++) // launched
        if (k[i] == 7)
            some = 1;
    printf("%d\n", some);
}

static void schedules(int n)
{
#pragma omp parallel for schedule(static, 3) num_threads(2) proc_bind(close)
    for (int i = n - 1; i >= 0; i--) // launched
        a[i] += i;
#pragma omp parallel for schedule(dynamic, n / 50) if (n > 10)
    for (size_t i = 1; i <= (size_t)n - 2; i += 2) // launched
        b[i] += a[i - 1];
#pragma omp parallel for schedule(guided) default(none) shared(a, b, n) num_threads(n / 100)
    for (unsigned i = 0; i != n; ++i) // launched
        a[i] -= b[i];
#pragma omp parallel for schedule(runtime)
    for (double *p = a; p < a + n; p++) // launched
        *p *= 0.5;
#pragma omp parallel for simd schedule(auto)
    for (long i = 2; i < n; i++) // launched
        b[i] += a[i - 2];
#pragma omp parallel for schedule(nonmonotonic : dynamic) order(concurrent)
    for (short i = 0; i < n; i += n / 60) // launched
        k[i]++;
#pragma omp parallel for if (n < 10)
    for (int i = 0; i < n; i++)
        k[i] += 2;
#pragma omp parallel loop
    for (int i = 0; i < n; i++) // launched
        k[i] += i;
    show("schedules");
}

static void collapses(int n)
{
    int i, j;
    long sum = 0;
#pragma omp parallel for collapse(2) lastprivate(i, j)
    for (i = 1; i < n; i++) // launched
        for (j = n - 1; j > 0; j -= 2)
            g[i][j] = a[i] + j;
    printf("%d %d\n", i, j);
#pragma omp parallel for collapse(3) reduction(+ : sum) schedule(dynamic, 16)
    for (int x = 0; x < n / 10; x++) // launched
        for (int y = 0; y < 10; y++)
            for (int z = 0; z < n; z++)
                sum += (long)(g[x * 10 + y][z] += x - z);
#pragma omp parallel for collapse(2)
    for (size_t x = 0; x < n; x++) // launched
        for (size_t y = 0; y < n; y++)
            g[x][y] += 1;
#pragma omp parallel for collapse(2)
    for (int x = 0; x < N; x++) // launched
        for (int y = 0; y < 128; y++)
            g[x][y] += x;
#pragma omp parallel for collapse(2)
    for (int x = 0; x < n; x++)
        for (int y = 0; y <= x; y++)
            g[x][y] += y;
#pragma omp parallel for collapse(2)
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n - N; y++)
            g[x][y] = 0;
    printf("%ld\n", sum);
    show("collapses");
}

int main(int argc, char **argv)
{
    int n = N - 1 + argc;
    privates(n);
    last_values(n);
    reductions(n);
    schedules(n);
    collapses(n);
}
