// An inner loop whose trips are unknown may still have a counter in a subscript.
// RUN: clang -O1 %s -o %t.0 && heddle-cc -O2 -fheddle-verify -fheddle-target=mpi %s -o %t
// RUN: %t.0 > %t.expected && %ranked -n 2 %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: grep 'line 12: 1 on the cluster' %t.out
#include <stdio.h>

enum { N = 300 };
int weights[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5}, out[N];

int main(void)
{
    for (int i = 0; i < N; i++) {
        int count = 0;
        for (int rest = i; rest; rest /= 2)
            out[i] += weights[count++] * (rest % 2);
    }
    printf("%d %d\n", out[42], out[299]);
}
