// Loops with each schedule, sections, single, master, reductions and the clauses that size a team.
#include <omp.h>
#include <stdio.h>

enum { N = 211 };

typedef struct {
    int value, at;
} Best;

#pragma omp declare reduction(best : Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) \
    initializer(omp_priv = {-1, -1})

static int owners[N], visits[N];

static void report(const char *name, const int *values)
{
    unsigned sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 7 + (unsigned)values[i];
    printf("%s %u\n", name, sum);
}

static void orphaned(int trips)
{
#pragma omp for schedule(static, 3)
    for (int i = 0; i < trips; i++)
        owners[i] = owners[i] * 8 + omp_get_thread_num();
}

static void schedules(void)
{
    int last = -1, base = 5;
    omp_set_schedule(omp_sched_dynamic, 4);
#pragma omp parallel firstprivate(base) // spreads
    {
#pragma omp for schedule(static)
        for (int i = 0; i < N; i++)
            owners[i] = omp_get_thread_num();
        orphaned(N);
        orphaned(1);
        orphaned(0);
#pragma omp for schedule(dynamic, 2) nowait
        for (unsigned long i = 0; i < N; i += 2)
            visits[i] += base;
#pragma omp for schedule(guided) lastprivate(last)
        for (long i = N - 2; i > 0; i -= 2)
            visits[i] += last = (int)i + 100;
#pragma omp for schedule(runtime) collapse(2)
        for (unsigned i = 0; i < 10; i++)
            for (int j = 0; j < 21; j++)
                visits[i * 21 + j] *= 3;
    }
    report("owners", owners);
    report("visits", visits);
    printf("last %d\n", last);
    orphaned(N);
    report("alone", owners);
}

static void blocks(void)
{
    int parts[3] = {0}, final = 0, singles = 0, agreed = 0, by_second = 0;
#pragma omp parallel reduction(+ : agreed) // spreads
    {
        int chosen[2] = {omp_get_thread_num(), 0};
#pragma omp sections lastprivate(final)
        {
            final = parts[0] = 1;
#pragma omp section
            final = parts[1] = 2;
#pragma omp section
            final = parts[2] = 3;
        }
#pragma omp single copyprivate(chosen)
        chosen[0] = chosen[1] = parts[0] + parts[1] + parts[2] + ++singles;
        agreed += chosen[0] == 7 && chosen[1] == 7 && omp_in_parallel();
#pragma omp master
        printf("master of %d\n", omp_get_num_threads());
#pragma omp masked filter(1)
        by_second = omp_get_thread_num() + final;
        if (omp_get_thread_num() == 0)
            puts("first");
    }
    printf("final %d singles %d agreed %d second %d\n", final, singles, agreed, by_second);
}

static void reductions(void)
{
    long product = 1, counts[4] = {0};
    double least = 99;
    int all = 1;
    Best best = {-1, -1};
#pragma omp parallel // spreads
    {
#pragma omp for reduction(* : product) reduction(min : least) reduction(&& : all) reduction(+ : counts[ : 4])
        for (int i = 0; i < N; i++) {
            product *= i % 20 ? 1 : 2 + omp_get_thread_num();
            least = 50.5 - i < least ? 50.5 - i : least;
            all = all && i < N;
            counts[i * i % 4]++;
        }
#pragma omp for reduction(best : best) nowait
        for (int i = 0; i < N; i++)
            if (i * 89 % N > best.value)
                best = (Best){i * 89 % N, i + (int)counts[0]};
    }
    printf("%ld %g %d %ld %ld %d %d\n", product, least, all, counts[0], counts[1], best.value, best.at);
}

static int members(int size, int is_parallel)
{
    int mask = 0;
#pragma omp parallel num_threads(size) if (is_parallel) reduction(| : mask) // spreads
    mask |= 1 << omp_get_thread_num() | omp_get_num_threads() << 16;
    return mask;
}

static int usual_members(void)
{
    int count = 0;
#pragma omp parallel reduction(+ : count) // spreads
    count += 100 * (omp_get_thread_num() == omp_get_max_threads() - 1) + 1;
    return count;
}

int main(void)
{
    schedules();
    blocks();
    reductions();
    for (int size = 1; size < 9; size += 2)
        printf("team %x %x %d\n", members(size, 1), members(size, 0), usual_members());
    omp_set_num_threads(5);
    printf("chosen %d %d\n", omp_get_max_threads(), usual_members());
}
