// A scratch array is live if the next run of the loop reads it through an argument.
// RUN: clang -O1 -w -Wno-unknown-pragmas %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
enum { N = 2000, M = 16 };
static double out[N], zero[M];
static void rec(const double *prev, int depth) {
    double t[M];
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < M; k++) t[k] = prev[k] + i + k;
        double s = 0;
        for (int k = 0; k < M; k++) s += t[M - 1 - k];
        out[i] = s;
    }
    if (depth) rec(t, depth - 1);
}
int main(void) { rec(zero, 2); printf("%g\n", out[5]); }
