// Each step of hoisting saves its copies, and shows in the findings. An array has 8000 bytes.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -fheddle-hoist=off -fheddle-report=%t.json %s -o %t && %offloaded %t > %t.out
// RUN: grep -v counted: %t.out | diff - %t.expected
// RUN: cat %t.out %t.json | tr -d " \n" | FileCheck %s --check-prefix=OFF
// RUN: %simulated -fheddle-hoist=neighbours -fheddle-report=%t.json %s -o %t && %offloaded %t > %t.out
// RUN: grep -v counted: %t.out | diff - %t.expected
// RUN: cat %t.out %t.json | tr -d " \n" | FileCheck %s --check-prefix=NEIGHBOURS
// RUN: %simulated -fheddle-hoist=loops -fheddle-report=%t.json %s -o %t && %offloaded %t > %t.out
// RUN: grep -v counted: %t.out | diff - %t.expected
// RUN: cat %t.out %t.json | tr -d " \n" | FileCheck %s --check-prefix=LOOPS
// RUN: %simulated -fheddle-hoist=calls -fheddle-report=%t.json %s -o %t && %offloaded %t > %t.out
// RUN: grep -v counted: %t.out | diff - %t.expected
// RUN: cat %t.out %t.json | tr -d " \n" | FileCheck %s --check-prefix=CALLS
#include <stdio.h>

static double a[1000], b[1000];

static void relax(int steps)
{
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < 1000; i++)
            b[i] = a[999 - i] + i;
        for (int i = 0; i < 1000; i++)
            a[i] = b[999 - i] * 0.5 + step;
    }
}

int main(int argc, char **argv)
{
    for (int round = 0; round < 3; round++)
        relax(4 * argc);
    printf("%g\n", a[7]);
}

// OFF: 192000bytesin,192000out
// OFF: "merged_with":[],"hoisted_out_of":[],"moved_to":[]
// NEIGHBOURS: 96000bytesin,192000out
// NEIGHBOURS: "merged_with":["{{[^"]*}}hoisting.c:24:9"],"hoisted_out_of":[],"moved_to":[]
// LOOPS: 24000bytesin,48000out
// LOOPS: "hoisted_out_of":[{"file":"{{[^"]*}}","line":21,"column":5,"function":"relax"}],"moved_to":[]
// CALLS: 8000bytesin,8out
// CALLS: "region":{"in":["a"],"out":["b"],"local":[]
// CALLS-SAME: "function":"relax"},{"file":"{{[^"]*}}","line":31,"column":5,"function":"main"}],"moved_to":[{"file":"{{[^"]*}}","line":32,
// CALLS-SAME: "transfers":[{"file":"{{[^"]*}}","line":33,"column":20,"function":"main","get_actual":true,"actual":false,"extent":"element"}
