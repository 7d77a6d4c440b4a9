// RUN: heddle-cc -g -O1 %s -o %t
// RUN: env HEDDLE_FORCE=1 OMP_NUM_THREADS=2 gdb -q -nx -batch -ex run -ex bt %t 2>&1 | FileCheck %s
// CHECK: SIGFPE
// CHECK: #0 {{.*}} main {{.*}}debugger.c:12
// CHECK: run_block
int divisors[1000], quotients[1000];

int main(void)
{
    divisors[0] = 1;
    for (int i = 0; i < 1000; i++)
        quotients[i] = i / divisors[i];
    return quotients[7];
}
