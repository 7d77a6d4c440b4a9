// Seeded phases without a race. Pieces of any size change their writers, while locks and atomic operations work on the
// same pages, and sequential code does so between the regions.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 1 << 17, LOCKS = 3, REGIONS = 5, PHASES = 4 };

typedef struct {
    unsigned char bytes[2][3];
    unsigned short counted;
    unsigned locked;
} Cell;

static unsigned mixed(unsigned a, unsigned b)
{
    a = (a ^ b * 0x9e3779b9U) * 0x85ebca6bU;
    return a ^ a >> 13;
}

static void run_phase(Cell *cells, omp_lock_t *locks, unsigned seed, int side)
{
    unsigned me = omp_get_thread_num(), team = omp_get_num_threads(), piece = 1 + mixed(seed, 1) % (1U << seed % 16),
             first = mixed(seed, 2) % SIZE, reach = 1U << mixed(seed, 3) % 17;
    for (unsigned i = first; i < SIZE * 3 && i < first + SIZE; i++)
        if (mixed(seed, i / piece) % (team + 1) == me)
            cells[i / 3].bytes[side][i % 3] += cells[(i / 3 + mixed(seed, i) % reach) % SIZE].bytes[!side][i % 3] + 1;
    for (unsigned i = 0; i < 8; i++) {
        unsigned at = mixed(seed, i + me % 2) % SIZE;
        omp_set_lock(&locks[at % LOCKS]);
        cells[at].locked += me + i;
        omp_unset_lock(&locks[at % LOCKS]);
#pragma omp atomic
        cells[at].counted += 255;
    }
}

int main(int count, char **words)
{
    unsigned seed = count > 1 ? atoi(words[1]) : 1;
    Cell *cells = calloc(SIZE, sizeof *cells);
    omp_lock_t locks[LOCKS];
    for (int i = 0; i < LOCKS; i++)
        omp_init_lock(&locks[i]);
    for (int region = 0; region < REGIONS; region++) {
        unsigned seen = 0;
#pragma omp parallel reduction(+ : seen) // spreads
        {
            for (int phase = 0; phase < PHASES; phase++) {
                run_phase(cells, locks, mixed(seed, phase), phase % 2);
#pragma omp barrier
            }
            for (const Cell *cell = cells; cell < cells + SIZE; cell++)
                seen = mixed(seen, cell->bytes[0][1] + (cell->bytes[1][2] << 8) + cell->counted + cell->locked);
        }
        printf("%u\n", seen);
        for (int i = 0; i < 50; i++)
            cells[(seed = mixed(seed, i)) % SIZE].bytes[0][1] ^= 0xff;
    }
}
