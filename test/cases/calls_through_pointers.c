// Calls through function pointers and recursive calls: harmless where every target is, and not otherwise.
#include <stdio.h>

#define N 500
static long a[N], b[N];
static long calls;

static long twice(long x) { return 2 * x; }
static long square(long x) { return x * x; }
static long counted(long x) { return x + (calls = (calls * 3 + x) % 101); }

static const struct {
  const char *name;
  long (*apply)(long);
} table[] = {{"twice", twice}, {"square", square}};
static long (*chosen)(long) = twice;
static long (*changing)(long) = twice;
static long (*exposed)(long) = twice;

static void show(const char *name) {
  unsigned long h = 0;
  for (int i = 0; i < N; i++)
    h = h * 31 + (unsigned long)b[i];
  printf("%s %lu\n", name, h);
}

static void map_pure(long (*f)(long)) {
  for (int i = 0; i < N; i++) // hot
    b[i] = f(a[i]);
}

static void map_any(long (*f)(long)) {
  for (int i = 0; i < N; i++) // expect: sequential
    b[i] = f(a[i]);
}

static long fold(long x, int depth) { return depth ? chosen(fold(x, depth - 1)) % 1009 : x; }
static long fold_changing(long x, int depth) { return depth ? changing(fold_changing(x, depth - 1)) % 1009 : x; }

// The effect lies two steps into a cycle that a pointer closes.
static long pong(long x);
static long (*back)(long) = pong;
static long ping(long x) { return x < 2 ? x : back(x / 2) + 1; }
static long pong(long x) { return ping(x / 2) + (x == 3 ? counted(x) : 0); }

static void set(long (**slot)(long)) { *slot = counted; }

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    a[i] = i * 7 % 113;
  map_pure(twice);
  map_pure(square);
  show("argument");
  map_any(twice);
  map_any(counted);
  show("argument with state");
  for (int i = 0; i < N; i++) // hot
    b[i] = table[a[i] & 1].apply(a[i]);
  show(table[argv != NULL].name);
  if (argc > 0) {
    chosen = square;
    changing = counted;
  }
  for (int i = 0; i < N; i++) // hot
    b[i] = fold(a[i], i % 5);
  show("recursion");
  for (int i = 0; i < N; i++) // expect: sequential
    b[i] = fold_changing(a[i], i % 5);
  show("recursion with state");
  for (int i = 0; i < N; i++) // expect: sequential
    b[i] = ping(a[i]);
  show("cycle");
  set(&exposed);
  for (int i = 0; i < N; i++) // expect: sequential blocker(unsafe-call)
    b[i] = exposed(a[i]);
  show("set through its address");
  return 0;
}
