// Private, read-only and reduction variables of DVMH nests.
#include <math.h>
#include <stdio.h>

#define N 12

#pragma dvm array distribute[block]
double x[N];
double replicated[N], shared;

static void store(double *to, double value) {
  *to = value; // fault: read-only-write
}

static void privates(void) {
  double t = 0, pair[2], whole;
  struct {
    char c;
    double d;
  } padded, copy;
#pragma dvm parallel([i] on x[i]) private(t, pair, whole, padded, copy)
  for (int i = 0; i < N; i++) {
    if (!FAULTY || i % 4 == 0)
      t = i;
    x[i] = t; // fault: uninitialized-private
    pair[0] = pair[1 - FAULTY] = 1;
    x[i] += pair[0];
    x[i] += pair[1]; // fault: uninitialized-private
    sscanf("2", "%lf", &whole);
    padded.c = 1;
    padded.d = modf(whole, &whole);
    copy = padded;
    x[i] += copy.d + whole;
  }
  if (!FAULTY)
    t = 0;
  printf("%g\n", t); // fault: uninitialized-private
}

static void read_only(void) {
  double sum = 0;
  int j;
#pragma dvm parallel([i] on x[i])
  for (int i = 0; i < N; i++) {
#if !FAULTY
    double replicated[N], shared, sum = 0;
    int j;
#endif
    for (j = 0; j < 2; j++) // fault: read-only-write
      x[i] += j;
    sum += x[i];           // fault: read-only-write
    replicated[i] = x[i];  // fault: read-only-write
    store(&shared, x[i]);
  }
#if FAULTY
#pragma dvm region in(x)
#else
#pragma dvm region in(x) out(x)
#endif
  {
#pragma dvm parallel([i] on x[i])
    for (int i = 0; i < N; i++)
      x[i] += i % 5; // fault: read-only-write
  }
#pragma dvm get_actual(x)
}

static void reductions(void) {
  double sum = 0, high = -1, last = 0, early = 0, product = 1;
  int found = 0;
#pragma dvm parallel([i] on x[i]) reduction(sum(sum), max(high), sum(last), product(product), or(found))
  for (int i = 0; i < N; i++) {
    x[i] += FAULTY ? sum : 0; // fault: pending-reduction
    double next = sum + x[i];
    sum = next;
    high = FAULTY ? fmin(high, -i) : fmax(high, i); // fault: reduction-misuse
#if FAULTY
    last = x[i];    // fault: reduction-misuse
    product += 1.5; // fault: reduction-misuse
#else
    last -= x[i];
    product *= 1.5;
#endif
    if (i == 3)
      found = 1;
  }
#pragma dvm parallel([i] on x[i]) reduction(sum(early))
  for (int i = 0; i < N; i++) {
    early += x[i];
    if (FAULTY && early > 5) // fault: pending-reduction
      x[i] = 0;
  }
  printf("%g %g %g %g %g %d\n", sum, high, last, early, product, found);
}

static void updates(void) {
  double sum = 0, other = 0, high = -1, product = 1, damped = 0, chosen = 0, called = 0, tested = 0;
  int at = 0;
#pragma dvm parallel([i] on x[i]) reduction(sum(sum), sum(other), maxloc(high, at), product(product))
  for (int i = 0; i < N; i++) {
    other += FAULTY ? sum : 1; // fault: pending-reduction
    sum = x[i] * x[i] + sum - 1;
    product += product * 0.125;
    at = x[i] > high ? i : at;
    high = fmax(high, x[i]);
    x[i] = FAULTY ? at : i; // fault: pending-reduction
  }
#pragma dvm parallel([i] on x[i]) reduction(sum(damped), sum(chosen), sum(called), sum(tested))
  for (int i = 0; i < N; i++) {
#if FAULTY
    damped = 0.5 * damped + i; // fault: reduction-misuse
    if (i + 1 > chosen)
      chosen = i + 1;         // fault: reduction-misuse
    called = fmax(called, i); // fault: reduction-misuse
    if (tested > 3)           // fault: pending-reduction
      x[i] = 0;
#endif
    tested += i;
  }
}

int main(void) {
  updates();
  privates();
  read_only();
  reductions();
}
