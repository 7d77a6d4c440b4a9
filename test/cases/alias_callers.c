// What all callers pass, or all stores put into a global, parts two pointers without a test. One exception does not.
#include <stdio.h>
#include <stdlib.h>

#define N 400
static long a[N], b[N];
static long *first, *second, *either;
static struct {
  int count;
  long *in, *out;
} state;

static void show(const char *name, const long *v) {
  unsigned long h = 0;
  for (int i = 0; i < N; i++)
    h = h * 31 + (unsigned long)v[i];
  printf("%s %lu\n", name, h);
}

// No test could bound these reads, as the index comes from the data itself.
#define CHASE(out, in) out[i] = in[(unsigned long)(in[i] * in[i]) / 3] + i % 2

static void reset(long *v) {
  for (int i = 0; i < N; i++)
    v[i] = i * 5 % 17;
}

static void chase_apart(long *out, const long *in) {
  for (int i = 0; i < N; i++) // hot
    CHASE(out, in);
}

static void pass_on(long *out, const long *in) { chase_apart(out, in); }

static void chase_once_in_place(long *out, const long *in) {
  for (int i = 0; i < N; i++) // expect: unproven
    CHASE(out, in);
}

static void chase_by_pointer(long *out, const long *in) {
  for (int i = 0; i < N; i++) // expect: unproven
    CHASE(out, in);
}

static void chase_globals(void) {
  for (int i = 0; i < N; i++) // hot
    CHASE(second, first);
  show("globals", second);
  for (int i = 0; i < N; i++) // expect: unproven
    CHASE(either, first);
  show("global that may be the same", either);
  for (int i = 0; i < state.count; i++) // hot
    CHASE(state.out, state.in);
  show("fields", state.out);
}

int main(int argc, char **argv) {
  first = malloc(sizeof a);
  second = malloc(sizeof a);
  either = argc > 5 && argv ? second : first;
  state.count = N;
  state.in = a;
  state.out = second;
  reset(a);
  reset(first);
  pass_on(b, a);
  pass_on(second, first);
  show("arguments", b);
  chase_once_in_place(b, a);
  chase_once_in_place(a, a);
  show("in place", a);
  void (*volatile unseen)(long *, const long *) = chase_by_pointer;
  reset(a);
  chase_by_pointer(b, a);
  unseen(a, a);
  show("unseen caller", a);
  reset(a);
  chase_globals();
  return 0;
}
