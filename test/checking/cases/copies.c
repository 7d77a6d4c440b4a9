// The copies of data on the host and on a device.
#include <stdio.h>

#define N 12

static double a[N], b[N][N], c[N];

static void scale(double factor) {
#pragma dvm region
  {
#pragma dvm parallel(1)
    for (int i = 0; i < N; i++)
      a[i] = factor * a[i] + 1;
  }
}

static void scalars(void) {
  double sum, weight;
  for (int step = 0; step < 2; step++) {
    sum = 0;
    weight = step;
#if !FAULTY
#pragma dvm actual(sum, weight)
#endif
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
      for (int i = 0; i < N; i++) {
        sum += a[i] + step; // fault: stale-device
        c[i] = weight;      // fault: stale-device
      }
    }
#if !FAULTY
#pragma dvm get_actual(sum)
#endif
    printf("%g\n", sum); // fault: stale-host
  }
}

static void sections(void) {
#pragma dvm region out(b)
  {
#pragma dvm parallel(2)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        b[i][j] = i + j;
#pragma dvm host_section
    {
#pragma dvm get_actual(b[0][0:1])
      printf("%g\n", b[0][1 + FAULTY]); // fault: stale-host
    }
  }
#pragma dvm get_actual(b[2:3][0:N - 1])
  printf("%g\n", b[3 + FAULTY][1]); // fault: stale-host
  b[5][1] = b[5][2] = 0;
#pragma dvm actual(b[5][1:2 - FAULTY])
#pragma dvm region in(b) out(c)
  {
#pragma dvm parallel(1)
    for (int i = 0; i < N; i++)
      c[i] = b[5][i]; // fault: stale-device
  }
#if !FAULTY
#pragma dvm get_actual(c)
#endif
  FILE *file = tmpfile();
  fwrite(c, sizeof *c, N, file); // fault: stale-host
  fclose(file);
}

static void intents(void) {
  double d[N] = {0}, e[N];
#if FAULTY
#pragma dvm region out(d) local(e)
#else
#pragma dvm region inout(d) out(e)
#endif
  {
#pragma dvm parallel(1)
    for (int i = 0; i < N; i++) {
      d[i] += 1; // fault: stale-device
      e[i] = i;
    }
  }
  // A region on the host fetches what it needs, and its results need no transfer.
#pragma dvm region targets(HOST)
  {
#pragma dvm parallel(1)
    for (int i = 0; i < N; i++)
      d[i] *= 2;
  }
#pragma dvm get_actual(e)
  printf("%g\n", d[1]);
  printf("%g\n", e[1]); // fault: stale-host
}

static void input(void) {
  double in[N] = {0}, out[N];
  char word[8];
  short count;
  for (int step = 0; step < 2; step++) {
    // The last item is missing from the text, and so is not stored.
    sscanf("1.5 x 7% ab] 3", "%lf %*c %hd%% %7[]a-z] %lf %lf", &in[0], &count, word, &in[4], &in[5]);
#pragma dvm actual(in[0], count, word)
#if !FAULTY
#pragma dvm actual(in[4])
#endif
#pragma dvm region
    {
#pragma dvm parallel(1)
      for (int i = 0; i < N; i++) {
        out[i] = in[i == 4 ? 0 : i] + count + word[1];
        out[i] += in[4]; // fault: stale-device
      }
    }
  }
}

int main(void) {
  input();
  scale(2);
  scale(3);
  scalars();
  sections();
  intents();
#pragma dvm get_actual(a)
  scale(2);
  a[1] = 5;
#if !FAULTY
#pragma dvm actual(a[1])
#endif
#pragma dvm get_actual(a)
  printf("%g\n", a[1]); // fault: stale-host
}
