#include "runtime/cluster/pages/pages.h"

#include <sys/mman.h>

enum { PART_BYTES = 1 << 30 /* of the addresses that one part of a table covers */ };

static void *map_zeros(size_t size)
{
    void *zeros = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeros == MAP_FAILED)
        heddle_fail("rank %d has no memory left to keep track of shared pages", heddle_ledger.rank);
    return zeros;
}

void *heddle_item_of(PageTable *table, uintptr_t page)
{
    if (!table->parts)
        table->parts = (char **)map_zeros(ADDRESS_END / PART_BYTES * sizeof(char *));
    char **part = &table->parts[page / PART_BYTES];
    if (!*part)
        *part = map_zeros(PART_BYTES / PAGE * table->item_size);
    return *part + (page % PART_BYTES / PAGE * table->item_size);
}
