// logb sets no errno at its pole.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -w %s -lm -o %t && %offloaded %t > %t.out
// RUN: grep '[1-9][0-9]* on the device' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <errno.h>
#include <math.h>
#include <stdio.h>
double a[1000], c[1000];
int main(int argc, char **argv) {
    c[1] = argc;
    errno = 0;
    for (int i = 0; i < 1000; i++) a[i] = logb(c[i]);
    printf("%d %g\n", errno, a[1]);
}
