// Intervals are counted and timed by their numbers.
// RUN: %scratch && heddle-cc -fheddle-dvmh -fheddle-verify -save-temps %s -o timed && HEDDLE_STATS=%t.json ./timed
// RUN: python3 -c 'import json, sys; [print(i["line"], i["number"], i["count"], i["seconds"] >= 0.01) \
// RUN:   for i in json.load(sys.stdin)["intervals"]]' < %t.json | FileCheck %s
#include <heddle/dvm.h>
#include <unistd.h>

int main(void)
{
#pragma dvm interval // CHECK: [[#@LINE]] None 1 True
    for (int step = 0; step < 6; step++) {
#pragma dvm interval 10 + step % 2
        // CHECK-NEXT: [[#@LINE-1]] 10 2
        // CHECK-NEXT: [[#@LINE-2]] 11 3
        if (step == 3) {
#pragma dvm exitinterval 11
            continue;
        }
        if (step == 4)
            continue;
#pragma dvm endinterval
    }
    DVM(INTERVAL 7) // CHECK-NEXT: [[#@LINE]] 7 1 True
    usleep(10000);
#pragma dvm endinterval
}
