// What one pass stores in a table of pointers, the next may read at another offset.
// RUN: clang -O1 -w -Wno-unknown-pragmas %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
enum { N = 4000 };
static double x[N + 1], y[N + 1];
static double *from[4] = {x};
int main(int argc, char **argv) {
    for (int s = 0; s < argc + 1; s++) {
        double **p = &from[s];
        double *in = p[0];
        for (int i = 0; i < N; i++) y[i + 1] = in[i] + 1;
        p[1] = y;
    }
    printf("%g\n", y[N]);
}
