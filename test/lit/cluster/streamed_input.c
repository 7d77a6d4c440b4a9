// A large `fread` hands its bytes to the ranks as they arrive, and a short one leaves the rest as it was.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: seq 30000000 > %t.input
// RUN: %t.0 %t.input > %t.expected && %ranked -n 4 %t %t.input > %t.out && rm %t.input
// RUN: grep -v counted: %t.out | diff - %t.expected
// RUN: awk '/at most/ { peak = $4 } END { exit !(peak > 0 && peak < 100) }' %t.out
#include <stdio.h>
#include <stdlib.h>

static unsigned long sum(const unsigned long *items, size_t count)
{
    unsigned long total = 0;
    for (size_t i = 0; i < count; i++)
        total += items[i] * i;
    return total;
}

int main(int argc, char **argv)
{
    size_t count = 15000000L * argc;
    unsigned long *items = malloc(count * sizeof *items);
    FILE *file = fopen(argv[1], "rb");
    printf("%zu\n", fread(items, sizeof *items, count, file));
    printf("%lu %lu\n", items[count - 5], sum(items, count));
    fseek(file, 100000003, SEEK_SET);
    printf("%zu\n", fread(items, sizeof *items, count, file));
    printf("%lu %lu\n", items[count / 2], sum(items, count));
    free(items);
}
