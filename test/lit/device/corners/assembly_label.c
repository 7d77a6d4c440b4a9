// A function with assembly is not copied.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -w %s -lm -o %t && %offloaded %t > %t.out
// RUN: grep '[1-9][0-9]* on the device' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <unistd.h>
double a[1000];
__attribute__((noinline)) static double peek(int k) { double r = a[k]; __asm__ volatile("my_label: nop"); return r; }
int main(int c, char **v) { for (int i = 0; i < 1000; i++) a[i] = i + c; printf("%g\n", peek(c)); getpid(); printf("%g\n", peek(c + 1)); }
