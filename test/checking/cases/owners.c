// Which process holds an element: alignments, formats, remote access, sequential code and bounds.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 12

#pragma dvm array distribute[block][block]
double table[N][N];
#pragma dvm array align([c][r] with table[r][c])
double flipped[N][N];
#pragma dvm array align([r] with table[r][])
double rows[N];
#pragma dvm array distribute[block]
double a[N], twin[N], longer[N + 5];
#pragma dvm array distribute[multblock(4)] shadow[0:0]
double quads[N];
#pragma dvm array align([i] with a[-i + (N - 1)]) shadow[0:0]
double mirror[N];

static void nests(void) {
#pragma dvm parallel([r][c] on table[r][c])
  for (int r = 0; r < N; r++)
    for (int c = 0; c < N; c += 3) {
      table[r][c] = rows[r];
      table[r][c] += FAULTY && abs(r - c) > 1 ? flipped[r][c] : flipped[c][r]; // fault: nonlocal-read
    }
#pragma dvm parallel([r] on rows[r])
  for (int r = 0; r < N; r++)
    rows[r] = FAULTY ? table[r][0] : 0; // fault: nonlocal-read
#pragma dvm parallel([r] on table[r][2])
  for (int r = 0; r < N; r++)
    *(FAULTY ? &rows[r] : &table[r][2]) = 1; // fault: nonlocal-write
#pragma dvm parallel([i] on a[i])
  for (int i = 0; i < N; i++) {
    a[i] = twin[i] + mirror[N - 1 - i];
    a[i] += FAULTY ? longer[i] : 0; // fault: nonlocal-read
  }
#pragma dvm parallel([i] on quads[i])
  for (int i = 0; i < N; i += 4)
    quads[i] = quads[i ? i + 3 - 4 * FAULTY : 1]; // fault: nonlocal-read
#pragma dvm parallel([i] on a[i])
  for (int i = 0; i < N - 3; i++)
    twin[i + 3 * FAULTY] = a[i]; // fault: nonlocal-write
#pragma dvm parallel([i] on a[i]) remote_access(twin[i + 4])
  for (int i = 0; i < N - 5; i++)
    a[i] = twin[i + 4 + FAULTY]; // fault: nonlocal-read
}

static void remapped(int n) {
#pragma dvm array distribute[block][]
  int(*m)[n];
  m = malloc(sizeof(int[n][n]));
#pragma dvm parallel([i][j] on m[i][j])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      m[i][j] = i == j ? 0 : 1 + (i * 7 + j * 3) % 11;
  // The copied row is written again, but keeps its values.
  for (int k = 0; k < n; k++) {
#pragma dvm parallel([i] on m[i][]) remote_access(m[k][])
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        m[i][j] = m[i][k] + m[k][j] < m[i][j] ? m[i][k] + m[k][j] : m[i][j];
  }
#pragma dvm parallel([i] on m[i][]) remote_access(m[2][])
  for (int i = 3 - FAULTY; i < n; i++)
    m[i][0] += m[2][0] + 1; // fault: undeclared-dependence
#if !FAULTY
#pragma dvm redistribute(m[][block])
#endif
#pragma dvm parallel([j] on m[0][j])
  for (int j = 0; j < n; j++)
    m[0][j] = m[n - 1][j]; // fault: nonlocal-read
#pragma dvm parallel([j] on m[0][j])
  for (int j = 0; j < n; j++)
    m[0][j] = m[j == 2 ? n - 1 + FAULTY : 0][j]; // fault: out-of-bounds
  free(m);
}

#pragma dvm inherit(v)
static void set_end(double *v) { v[N - 1] = 2 * v[N - 1]; }

#if !FAULTY
#pragma dvm inherit(v)
#endif
static void set_start(double *v) { v[0] = 1; } // fault: nonlocal-write

#pragma dvm inherit(to)
static void set_second(int count, double *to, double *other);
static void set_second(int n, double *v, double *w) {
  v[1] = n;
  if (FAULTY)
    w[1] = n; // fault: nonlocal-write
}

#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#pragma dvm inherit(v)
static void set_third(v, w)
double v[];
double *w;
{
  v[2] = 0;
  if (FAULTY)
    w[2] = 0; // fault: nonlocal-write
}

static void sequential(void) {
  set_second(1, a, a);
  set_third(a, a);
  set_start(a);
  set_end(a);
  a[3] = twin[3] + mirror[N - 4];
  a[0] = a[FAULTY ? 7 : 0]; // fault: nonlocal-read
#if FAULTY
  double first = a[0]; // fault: nonlocal-read
  if (a[1] > first)    // fault: nonlocal-read
    puts("rising");
  a[0] = a[N - 1] = 0; // fault: nonlocal-write
  double *middle = &a[5];
  *middle = 1;            // fault: nonlocal-write
  memset(a, 0, sizeof a); // fault: nonlocal-write
#endif
#pragma dvm remote_access(a[2], table[1][])
  {
    twin[5] = a[2] + table[1][4];
    printf("%g\n", a[2 + FAULTY]); // fault: nonlocal-read
    if (FAULTY)
      a[2] = 0; // fault: remote-buffer-write
  }
  int column = N - 1 + FAULTY;
  table[2][column] = 1; // fault: out-of-bounds
  double sum = 0;
#pragma dvm parallel([i] on twin[i]) shadow_renew(twin) reduction(sum(sum))
  for (int i = 1 - FAULTY; i < N; i++)
    sum += twin[i - 1]; // fault: out-of-bounds
}

int main(void) {
  nests();
  remapped(7);
  sequential();
}
