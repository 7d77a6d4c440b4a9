// The linker may keep another unit's copy of an inline function, which announces nothing.
// RUN: heddle-c++ -O2 -fheddle-target=cuda-sim -fheddle-scope=file -DOTHER -c %s -o %t.other.o
// RUN: heddle-c++ -O2 -fheddle-target=cuda-sim -fheddle-scope=file -c %s -o %t.main.o
// RUN: heddle-c++ %t.other.o %t.main.o -o %t && %offloaded %t | FileCheck %s
// CHECK: {{^6$}}
// CHECK-COUNT-2: 1 on the device
#include <cstdio>
extern double A[1000], G[1000];
__attribute__((noinline)) inline double step(int n) { for (int i = 0; i < 1000; i++) A[i] = i + n; return G[5]; }
#ifdef OTHER
double A[1000], G[1000];
double other(int n) { return step(n); }
#else
int main(int argc, char **) { for (int i = 0; i < 1000; i++) G[i] = i + argc; printf("%g\n", step(argc)); }
#endif
