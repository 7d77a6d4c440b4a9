// An asserted maximum is right however it is spelt.
// RUN: clang -O1 -w -Wno-unknown-pragmas %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
enum { N = 5000 };
static int v[N];
int main(void) {
    for (int i = 0; i < N; i++) v[i] = (i * 7) % N;
    int best = 0;
#pragma heddle reduction(max:best)
    for (int i = 0; i < N; i++) best = v[i] - best > 0 ? v[i] : best;
    unsigned u = 0;
#pragma heddle reduction(max:u)
    for (int i = 0; i < N; i++) { unsigned x = v[i]; if ((int)(x - u) > 0) u = x; }
    int m = -5;
#pragma heddle reduction(max:m)
    for (int i = 0; i < N; i++) if ((unsigned)m < 9000u || v[i] >= 0) m = __builtin_elementwise_max(m, v[i]);
    printf("%d %u %d\n", best, u, m);
}
