// An inner loop that touches no memory is counted with the others.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -w -fheddle-scope=file -fheddle-verify %s -lm -o %t && %threaded %t > %t.out
// RUN: grep threads: %t.out && grep -v threads: %t.out | diff - %t.expected
#include <stdio.h>
enum { N = 600 };
double a[N][N], b[N][N];
__attribute__((noinline)) void fill(int n)
{
    for (int i = 0; i < n; i++) {
        double t = 1;
        for (unsigned char k = 0; k < 254; k += 9)
            t = t * 0.5 + k + i;
        for (int j = 0; j < n; j++)
            a[j][i] = t = t * 0.5 + b[j][i];
    }
}
int main(int argc, char **argv)
{
    fill(N + 1 - argc);
    printf("%a\n", a[0][7]);
}
