// A condition bounds a counter by a product with that counter, as a guard that `heddle annotate` has written may.
// RUN: %scratch && clang -O1 %s -o sequential && ./sequential > expected
// RUN: heddle-cc -O2 -fheddle-verify %s -o parallel && %threaded ./parallel > output
// RUN: grep -v '^threads:' output | diff - expected && grep '^threads:' output
#include <stdio.h>

static unsigned pool[3][40000];

__attribute__((noinline)) void sweep(unsigned *b, const unsigned *c, int n, int m, int ld)
{
    for (int t = 0; t < 3; t++)
        for (int i = -2; i < n; i++)
            if ((long)i * ld + i >= m && i >= (long)i * ld + m - 81)
                for (int j = i; j < m; j++)
                    b[i * ld + j] = c[i * n + j] + 3 * b[(i + 2) * 80 + j] + 1;
}

int main(int argc, char **argv)
{
    for (int ld = argc - 1; ld < 90; ld += 1 + ld) {
        unsigned hash = 0;
        sweep(pool[1], pool[0] + 1000, 60 + argc, 20 + argc, ld);
        sweep(pool[0] + 1000, pool[1], 60 + argc, 20 + argc, ld);
        for (int i = 0; i < 40000; i++)
            hash = 31 * hash + pool[0][i] + pool[1][i];
        printf("%u\n", hash);
    }
}
