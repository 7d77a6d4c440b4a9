// Critical sections, atomic operations, flushes and threadprivate variables.
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 120 };

static int own = 7, history[3];
#pragma omp threadprivate(own, history)

static void exclusion(void)
{
    int plain = 0, named = 0, next = 0, taken[N] = {0}, greatest = -5, sum = 0;
    unsigned char flags = 0;
    short down = 0;
    float halves = 0;
    double product = 1;
    atomic_long standard = 0;
#pragma omp parallel // spreads
    for (int ticket;;) {
#pragma omp atomic capture
        ticket = next++;
        if (ticket >= N)
            break;
        taken[ticket]++;
#pragma omp critical
        {
            plain += ticket;
#pragma omp critical(inner)
            named++;
        }
#pragma omp atomic
        flags |= 1 << ticket % 7;
#pragma omp atomic
        down -= 3;
#pragma omp atomic
        halves += 0.5F;
#pragma omp atomic
        product *= ticket % 10 ? 1 : 2;
#pragma omp atomic compare
        greatest = greatest < ticket - 60 ? ticket - 60 : greatest;
        atomic_fetch_add(&standard, ticket);
    }
    for (int i = 0; i < N; i++)
        sum += taken[i] == 1;
    printf("%d %d %d %d %d %d %g %g %d %ld\n", plain, named, next, sum, flags, down, halves, product, greatest,
           (long)standard);
}

static void relay(void)
{
    static volatile int returning;
    int turn = 0;
    unsigned message = 1;
#pragma omp parallel // spreads
    {
        int me = omp_get_thread_num();
        for (int seen = -1; seen != me;) {
#pragma omp flush
            seen = turn;
        }
#pragma omp flush
        message = message * 5 + (unsigned)me;
#pragma omp flush
        turn++;
#pragma omp flush
#pragma omp barrier
        while (returning != omp_get_num_threads() - 1 - me)
            continue;
        message = message * 11 + (unsigned)me;
#pragma omp flush
        returning = returning + 1;
#pragma omp barrier
        while (turn != omp_get_num_threads() + me)
            usleep(100);
        turn++;
#pragma omp flush
    }
    printf("message %u\n", message);
}

static void persistence(void)
{
    long sum = 0;
#pragma omp parallel // spreads
    history[0] = own + omp_get_thread_num();
    own = 40;
#pragma omp parallel copyin(own) // spreads
    history[1] = own++ * (omp_get_thread_num() + 1);
#pragma omp parallel reduction(+ : sum) // spreads
    sum += (history[0] + 100L * history[1] + 100000L * own) * (omp_get_thread_num() + 1);
    printf("threadprivate %ld %d\n", sum, own);
}

int main(void)
{
    exclusion();
    relay();
    persistence();
}
