// However the program ends, the job ends with its status and its output, once. Standard input reaches it.
// RUN: heddle-cc -O2 -fheddle-target=mpi %s -o %t
// DEFINE: %{job} = env HEDDLE_FORCE=1 OMP_NUM_THREADS=1 timeout 60 mpirun -n 3 %t
// RUN: echo 7 | %ranked -n 3 %t return | FileCheck %s --check-prefixes=CHECK,COUNTED
// RUN: echo 7 | %exits 3 %{job} exit | FileCheck %s
// RUN: echo 7 | %{job} _exit | FileCheck %s
// RUN: echo 7 | %{job} fork | FileCheck %s
// RUN: echo 7 | %exits 134 %{job} abort | FileCheck %s
// RUN: echo 7 | %exits 139 %{job} segfault | FileCheck %s
// A worker dies in the middle of endless launches. Status 124 would be the time-out's.
// RUN: echo 7 | %exits 137 env HEDDLE_FORCE=1 timeout 11 mpirun -n 2 %t loop : -n 1 timeout -s KILL 1 %t loop
// CHECK: {{^begun$}}
// CHECK-NEXT: {{^6993$}}
// CHECK-NOT: {{^begun$}}
// COUNTED: 1 on the cluster
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static long a[1000];

__attribute__((constructor)) static void greet(void)
{
    puts("begun");
}

int main(int argc, char **argv)
{
    int factor = 0;
    char way = argv[1][0];
    scanf("%d", &factor);
    do
        for (int i = 0; i < 1000; i++)
            a[i] += i * factor;
    while (way == 'l');
    printf("%ld\n", a[999]);
    fflush(stdout);
    if (way == 'e')
        exit(3);
    if (way == '_')
        _exit(0);
    if (way == 'a')
        abort();
    if (way == 's')
        raise(SIGSEGV);
    if (way == 'f' && fork() != 0)
        wait(NULL);
    return 0;
}
