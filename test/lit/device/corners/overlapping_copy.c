// A copy's source is fetched before its destination counts as overwritten.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -w %s -lm -o %t && %offloaded %t > %t.out
// RUN: grep '[1-9][0-9]* on the device' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <string.h>
double a[1000];
struct { double x, y, z, w; } p[1000];
int main(int argc, char **argv) {
    for (int i = 0; i < 1000; i++) a[i] = i + argc;
    memmove(a, a + 1, 999 * sizeof *a);
    for (int i = 0; i < 1000; i++) p[i].x = i + argc;
    p[argc + 4] = p[argc * 5];
    printf("%g %g\n", a[5], p[5].x);
}
