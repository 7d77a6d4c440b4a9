// Neighbouring bytes of one page belong to different threads, in a global, on the heap and on the stack.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 3 * 4096 + 17, LARGE = 1 << 20, ROUNDS = 20 };

static unsigned char in_global[SIZE];

static unsigned digest(const unsigned char *bytes, int size)
{
    unsigned sum = 0;
    for (int i = 0; i < size; i++)
        sum = sum * 31 + bytes[i];
    return sum;
}

static void interleave(const char *place, unsigned char *bytes, int size, int rounds)
{
    unsigned seen = 0;
#pragma omp parallel reduction(+ : seen) // spreads
    for (int round = 0, team = omp_get_num_threads(); round < rounds; round++) {
        for (int i = (omp_get_thread_num() + round) % team; i < size; i += team)
            bytes[i] = (unsigned char)(bytes[i] * 3 + i + omp_get_thread_num());
#pragma omp barrier
        seen += digest(bytes, size);
#pragma omp barrier
    }
    printf("%s %u %u\n", place, seen, digest(bytes, size));
}

int main(void)
{
    unsigned char on_stack[SIZE] = {1, 2, 3}, *on_heap = calloc(SIZE, 1);
    interleave("global", in_global, SIZE, ROUNDS);
    interleave("stack", on_stack, SIZE, ROUNDS);
    interleave("heap", on_heap, SIZE, ROUNDS);
    free(on_heap);
    // Sequential code writes, unmaps and maps pages that the ranks have copies of.
    for (int pass = 0; pass < 3; pass++) {
        unsigned char *large = calloc(LARGE, 1);
        interleave("mapped", large, LARGE, 2);
        large[LARGE / 2 + pass] ^= 0x55;
        interleave("changed", large, LARGE, 1);
        free(large);
    }
}
