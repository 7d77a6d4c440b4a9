// A call returns a pointer into scratch.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 0 bad
#include <stdio.h>
#include <string.h>
char buf[32];
long out[100000];

__attribute__((noinline)) void f(int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 32; j++)
            buf[j] = (i + j) & 31;
        out[i] = (char *)memchr(buf, 7, 32) - buf;
    }
}

int main(void)
{
    f(100000);
    long bad = 0;
    for (int i = 0; i < 100000; i++)
        bad += out[i] != ((7 - i) & 31);
    printf("%ld bad\n", bad);
}
