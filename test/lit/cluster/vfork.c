// The child of a vfork leaves the ranks to its parent.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: heddle-cc -O2 -fheddle-verify -fheddle-target=mpi -w %s -lm -o %t && %ranked -n 3 %t > %t.out
// RUN: grep -c "1 on the cluster" %t.out | grep -x 2 && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
static double a[1000];
int main(void) {
  for (int i = 0; i < 1000; i++) a[i] = i;
  printf("%g\n", a[900]); fflush(stdout);
  pid_t p = vfork();
  if (!p) { execl("/nonexistent", "x", (char *)0); _exit(127); }
  int st; waitpid(p, &st, 0); printf("%d\n", WEXITSTATUS(st));
  for (int i = 0; i < 1000; i++) a[i] += i;
  printf("%g\n", a[900]); fflush(stdout);
}
