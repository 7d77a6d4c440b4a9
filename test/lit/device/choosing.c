// Without a device the threads run, unless the user demands one. Launches can be shared, and memory can run out.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -fheddle-restructure=off %s -o %t
// DEFINE: %{check} = %offloaded %t > %t.out && grep -v counted: %t.out | diff - %t.expected && FileCheck %s < %t.out --check-prefix
// RUN: env HEDDLE_SIM_DEVICES=0 %{check} THREADS
// RUN: env HEDDLE_DEVICE=off %{check} THREADS
// RUN: env HEDDLE_SIM_CAPABILITY=70 %{check} THREADS
// RUN: env HEDDLE_SIM_MEMORY=100000 %{check} THREADS
// RUN: env HEDDLE_DEVICE=require %{check} DEVICE
// RUN: env HEDDLE_SIM_MEMORY=1500000 %{check} EVICTED
// RUN: env HEDDLE_SIM_DEVICES=2 HEDDLE_SHARES=0,1,3 %{check} TWO
// RUN: env HEDDLE_SIM_DEVICES=2 HEDDLE_SHARES=2,1,1 %{check} SHARED
// RUN: env HEDDLE_SIM_DEVICES=2 HEDDLE_SHARES=measured %{check} MEASURED
// RUN: env HEDDLE_FORCE=0 %{check} SMALL
// RUN: env HEDDLE_SIM_DEVICES=0 HEDDLE_DEVICE=require not %t 2>&1 | FileCheck %s --check-prefix REQUIRED
// RUN: env HEDDLE_DEVICE=yes not %t 2>&1 | FileCheck %s --check-prefix BAD-DEVICE
// RUN: env HEDDLE_SHARES=1,x not %t 2>&1 | FileCheck %s --check-prefix BAD-SHARES
// RUN: env HEDDLE_SHARES=1,0 not %t 2>&1 | FileCheck %s --check-prefix BAD-SHARES
// RUN: heddle-cc -O2 -fheddle-target=cuda -fheddle-restructure=off %s -o %t && env CUDA_VISIBLE_DEVICES= %{check} THREADS
#include <stdio.h>

enum { N = 65536 };
static long a[N], b[N], c[N];

static void smooth(long *to, const long *from)
{
    for (int i = 1; i < N - 1; i++)
        to[i] = (from[i - 1] + 3 * from[i + 1] + i) % 1009;
}

int main(void)
{
    for (int step = 0; step < 5; step++) {
        smooth(b, a);
        smooth(c, b);
        smooth(a, c);
    }
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + a[i] + b[i] * 3 + c[i] * 5;
    printf("%lu\n", hash);
}

// THREADS: 0 on the device, 15 on threads
// THREADS: 0 bytes in, 0 out
// DEVICE: 15 on the device, 0 on threads
// DEVICE: 5243{{..}} bytes in, 1572816 out
// EVICTED: 15 on the device, 0 on threads
// EVICTED: bytes in, {{[3-9]......}} out
// Two devices exchange their borders, and no more.
// TWO: 15 on the device, 0 on threads
// TWO: 524{{...}} bytes in, 157{{....}} out
// SHARED: 15 on the device, 15 on threads
// SHARED: 26{{....}} bytes in, 78{{....}} out
// MEASURED: 15 on the device, {{1[2-5]}} on threads
// SMALL: 0 on the device
// REQUIRED: heddle: HEDDLE_DEVICE is 'require', but no device is simulated
// BAD-DEVICE: heddle: HEDDLE_DEVICE is 'yes', but must be
// BAD-SHARES: heddle: HEDDLE_SHARES is '1,{{.}}', but must be
