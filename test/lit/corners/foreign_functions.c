// Neither a name that libm has too, nor the `pure` attribute, makes an unseen function safe on another thread.
// RUN: clang -c -DLIBRARY %s -o %t.o && heddle-cc -std=c17 %s %t.o -o %t && %threaded %t | FileCheck %s
// CHECK: 31500 999
// CHECK-NOT: threads:
#include <stdio.h>

int scaled(int x) __attribute__((pure));
void set_scale(int value);
double y1(double x);

#ifdef LIBRARY
static _Thread_local int scale;
static int calls;
int scaled(int x) { return x * scale; }
void set_scale(int value) { scale = value; }
double y1(double x) { return x + calls++; }
#else
double order[1000];

int main(void)
{
    long sum = 0;
    set_scale(9);
    for (int i = 0; i < 1000; i++)
        sum += scaled(i & 7);
    for (int i = 0; i < 1000; i++)
        order[i] = y1(0);
    printf("%ld %g\n", sum, order[999]);
}
#endif
