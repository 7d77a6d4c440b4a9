// Functions of the C library that touch only their arguments, and large callees whose output a flag turns off.
#define _DEFAULT_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 300
static const char *const words[] = {"warp", "weft", "shuttle"};
static long b[N];
static int verbose;

static void show(const char *name) {
  unsigned long h = 0;
  for (int i = 0; i < N; i++)
    h = h * 31 + (unsigned long)b[i];
  printf("%s %lu\n", name, h);
}

#define STIR x = (x * 37 + 11) % 10007, x = (x ^ 5) % 9973, x = (x * x + 1) % 10009
#define STIR_8 STIR, STIR, STIR, STIR, STIR, STIR, STIR, STIR

static long stir(long x) {
  if (verbose)
    printf("stirring %ld\n", x);
  STIR_8, STIR_8, STIR_8, STIR_8, STIR_8, STIR_8;
  return x;
}

int main(void) {
  for (int i = 0; i < N; i++) { // hot
    char text[32];
    strcpy(text, words[i % 3]);
    strcat(text, words[i / 3 % 3]);
    char *copy = strdup(text);
    b[i] = (long)strlen(copy) + copy[i % 8];
    free(copy);
  }
  show("strings");
  char all[N * 8] = "";
  for (int i = 0; i < N; i++) { // expect: sequential blocker(dependence)
    strcat(all, words[i % 3]);
    b[i] = (long)strlen(all);
  }
  show("one string");
  for (int i = 0; i < N; i++) { // hot
    unsigned seed = (unsigned)i;
    int sign;
    b[i] = rand_r(&seed) % 100 + (long)lgamma_r(i + 1, &sign) * sign;
  }
  show("own seed");
  unsigned shared = 1;
  for (int i = 0; i < N; i++) // expect: sequential blocker(dependence)
    b[i] = rand_r(&shared);
  show("one seed");
  for (verbose = 0; verbose < 2; verbose++)
    for (int i = 0; i < N; i++) // hot
      b[i] = stir(i);
  show("flag");
  return 0;
}
