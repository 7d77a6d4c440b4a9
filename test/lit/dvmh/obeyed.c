// Ranks really hold the declared parts, as the bytes that travel between them show.
// REQUIRES: mpi
// RUN: clang -O2 -DFORMAT= %s -o %t.0 && %t.0 > %t.expected
// RUN: bytes() { heddle-cc -fheddle-dvmh -fheddle-verify -fheddle-target=mpi "-DFORMAT=$1" %s -o %t && %ranked -n 4 %t > %t.out && \
// RUN:   grep -v counted: %t.out | diff - %t.expected && test $(grep -c ' 1 on the cluster' %t.out) -ge 2 && grep between %t.out; }

// The second nest reads the row above: a row of 256 bytes for each cut across. Then rank 0 reads what it does not hold.
// RUN: bytes 'dvm array distribute[block][]' | grep " $((3 * 256 + 30 * 256)) bytes"
// RUN: bytes 'dvm array distribute[][block]' | grep " $((39 * 192)) bytes"
// RUN: bytes 'dvm array distribute[block][block]' | grep " $((256 + 19 * 128 + 20 * 256)) bytes"
// RUN: bytes 'dvm array distribute[genblock(sizes)][]' | grep " $((2 * 256 + 5 * 256)) bytes"
#include <stdio.h>

#define TEXT(...) #__VA_ARGS__
#define PRAGMA(words) _Pragma(TEXT(words))

int sizes[] = {35, 2, 0, 3};

int main(void)
{
    PRAGMA(FORMAT)
    double from[40][32], to[40][32];
#pragma dvm parallel([i][j] on from[i][j])
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 32; j++)
            from[i][j] = i * i + j;
    double top = 0;
#pragma dvm parallel([i][j] on to[i][j]) shadow_renew(from) reduction(max(top))
    for (int i = 1; i < 40; i++)
        for (int j = 0; j < 32; j++) {
            to[i][j] = from[i - 1][j] + from[i][j];
            top = top > to[i][j] ? top : to[i][j];
        }
    double sum = top;
    for (int i = 1; i < 40; i++)
        for (int j = 0; j < 32; j++)
            sum = sum / 2 + to[i][j];
    printf("%g\n", sum);
}
