// Pragmas survive preprocessing, raise no warning, and change no statement's meaning, in C and C++.
// RUN: %scratch
// RUN: heddle-cc -Werror -E %s -o kept.i && grep '^#pragma heddle independent' kept.i && not grep __builtin_annotation kept.i
// RUN: heddle-cc -Werror kept.i && %threaded ./a.out | FileCheck %s
// RUN: for flags in -std=c99 '-O1 -g' -fheddle-scope=file '-x c++ -Wno-c++98-compat-pedantic'; do \
// RUN:   heddle-cc -Werror -Weverything -Wno-unsafe-buffer-usage -Wno-declaration-after-statement -fheddle-verify $flags %s && \
// RUN:   %threaded ./a.out | FileCheck %s || exit; done
// RUN: clang -O2 -g $(heddle config --cflags) %s $(heddle config --libs) && %threaded ./a.out | FileCheck %s
// RUN: heddle-cc -Werror -O0 %s && ./a.out | grep '^999 0$'
// CHECK: 999 0
#include <stdio.h>

#define INDEPENDENT _Pragma("heddle independent(a)")

static int a[1000], b[1000];

int main(int argc, char **argv)
{
    int n = 999 + argc, k = 0;
    if (argv[0])
#pragma heddle independent(a)
        for (int i = argc > 5 ? 1 : 0; i < n; i++) // CHECK-DAG: threads: modes.c:[[#@LINE]]
            a[i * 7 % n] += i;
    else
        b[0] = 1;
    INDEPENDENT
    while (k < n) { // CHECK-DAG: threads: modes.c:[[#@LINE]]
        a[k * 3 % n] += b[k];
        k++;
    }
    printf("%d %d\n", a[993], b[0]);
}
