// A histogram needs bounds before the loop: from clamps, shifts, masks, scans or the size of its memory.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define N 3000
static double samples[N];
static int keys[N], ends[N][2];
static long bins[64];
static char text[N];

static void show(const char *name, const long *h, int count) {
  unsigned long hash = 0;
  for (int i = 0; i < count; i++)
    hash = hash * 31 + (unsigned long)h[i];
  printf("%s %lu\n", name, hash);
}

#define PUBLIC __attribute__((noinline, used))

PUBLIC void clamped(long *h, int count, const double *v, int n) {
  for (int i = 0; i < n; i++) { // hot
    int bin = (int)(v[i] * 90 - 20);
    if (bin < 0)
      bin = 0;
    if (bin >= count)
      bin = count - 1;
    h[bin]++;
  }
}

PUBLIC void shifted(long *h, const int *key, int shift, int n) {
  for (int i = 0; i < n; i++) // hot
    h[key[i] >> shift]++;
}

PUBLIC void masked(long *h, const int *key, int mask, int n) {
  for (int i = 0; i < n; i++) // hot
    h[(key[i] ^ i) & mask]++;
}

PUBLIC void along_edges(long *h, const double *weight, int (*edge)[2], int n) {
  for (int i = 0; i < n; i++) { // hot
    long flow = (long)(100 * (weight[edge[i][0]] - weight[edge[i][1]]));
    h[edge[i][0]] += flow;
    h[edge[i][1]] -= flow;
  }
}

// Neither load of the index is made wherever the other is.
PUBLIC void by_halves(long *h, const int *key, int n) {
  for (int i = 0; i < n; i++) {
    if (i < 10)
      h[key[i] / 2 + 20]++;
    if (i >= 10)
      h[key[i] / 2 + 20] += 2;
  }
}

PUBLIC void allocated(int count) {
  long *h = calloc(count, sizeof *h);
  for (int i = 0; i < N; i++) // hot
    h[(int)(samples[i] * count)]++;
  show("allocated", h, count);
  free(h);
}

static void passed(long *h, double low) {
  for (int i = 0; i < N; i++) // hot
    h[(int)(samples[i] * 64 + low)]++;
}

PUBLIC void capitals(char *s, int n) {
  for (int i = 0; i < n; i++) // hot
    s[i] = (char)toupper((unsigned char)s[i]);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    samples[i] = i * 37 % 101 / 101.0;
    keys[i] = i * 53 % 1024 - 512;
    ends[i][0] = i % 64;
    ends[i][1] = i * 5 % 61;
    text[i] = (char)('a' + i % 26);
  }
  clamped(bins, 50, samples, N);
  shifted(bins + 32, keys, 4, N);
  masked(bins, keys, 0x2d, N);
  along_edges(bins, samples, ends, N);
  by_halves(bins, ends[0], N);
  passed(bins + 40, -40);
  passed(bins, 0);
  show("bins", bins, 64);
  allocated(37);
  capitals(text, N);
  printf("%.30s\n", text + N - 30);
}
