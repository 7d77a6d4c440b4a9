// A lock carries what its holders have written from rank to rank.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAPS = 5, ACCOUNTS = 7, TRANSFERS = 60 };

typedef struct {
    omp_lock_t lock;
    long balance;
} Account;

static omp_nest_lock_t nested;
static int deepest, entries;

static void descend(int levels)
{
    int depth;
    while (!(depth = omp_test_nest_lock(&nested)))
        continue;
    deepest = depth > deepest ? depth : deepest;
    entries++;
    if (levels)
        descend(levels - 1);
    omp_unset_nest_lock(&nested);
}

int main(void)
{
    omp_lock_t baton;
    int turn = 0;
    unsigned trail = 1;
    omp_init_lock(&baton);
#pragma omp parallel // spreads
    for (int laps = 0; laps < LAPS;) {
        omp_set_lock(&baton);
        if (turn % omp_get_num_threads() == omp_get_thread_num()) {
            trail = trail * 17 + (unsigned)omp_get_thread_num();
            turn++;
            laps++;
        }
        omp_unset_lock(&baton);
    }
    printf("turn %d trail %u\n", turn, trail);

    long hot = 0;
#pragma omp parallel // spreads
    for (int i = 0; i < 20000; i++) {
        omp_set_lock(&baton);
        hot += omp_get_thread_num() + 1;
        omp_unset_lock(&baton);
    }
    printf("hot %ld\n", hot);

    int refused = 0;
    omp_set_lock(&baton);
#pragma omp parallel reduction(+ : refused) // spreads
    refused += omp_get_thread_num() && !omp_test_lock(&baton);
    omp_unset_lock(&baton);
    omp_destroy_lock(&baton);
    printf("refused %d\n", refused);

    Account *accounts = calloc(ACCOUNTS, sizeof *accounts);
#pragma omp parallel // spreads
    {
        for (int i = omp_get_thread_num(); i < ACCOUNTS; i += omp_get_num_threads())
            omp_init_lock(&accounts[i].lock);
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < TRANSFERS; i++) {
            Account *from = &accounts[i % 3], *to = &accounts[3 + i * i % 4];
            omp_set_lock(&from->lock);
            omp_set_lock(&to->lock);
            from->balance -= i;
            to->balance += i;
            omp_unset_lock(&to->lock);
            omp_unset_lock(&from->lock);
        }
    }
    for (int i = 0; i < ACCOUNTS; i++)
        printf("account %ld\n", accounts[i].balance);

    omp_init_nest_lock(&nested);
#pragma omp parallel // spreads
    {
        omp_set_nest_lock(&nested);
        descend(omp_get_thread_num());
        omp_unset_nest_lock(&nested);
    }
    omp_destroy_nest_lock(&nested);
    printf("deepest %d entries %d\n", deepest, entries);
}
