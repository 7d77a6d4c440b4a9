// A scratch array is live if an error path reads it.
// RUN: clang -O1 -w -Wno-unknown-pragmas %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
enum { N = 2000 };
static double out[N], w[8];
static void check(int bad) { if (bad) { printf("last %g\n", w[3]); exit(0); } }
static void run(int bad) {
    for (int i = 0; i < N; i++) {
        check(bad);
        for (int k = 0; k < 8; k++) w[k] = i + k;
        double v = 0;
        for (int k = 0; k < 8; k++) v += w[7 - k];
        out[i] = v;
    }
}
int main(int argc, char **argv) { run(argc - 1); run(argc); }
