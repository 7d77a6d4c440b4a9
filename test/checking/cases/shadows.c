// Shadows: their widths, corners and age.
#define N 12

#pragma dvm array distribute[block][block] shadow[2:2][1:1]
double u[N][N];
#pragma dvm array align([i][j] with u[i][j])
double v[N][N];
#pragma dvm array distribute[block]
double fine[2 * N];
#pragma dvm array align([i] with fine[2 * i])
double coarse[N];

int main(void) {
#if FAULTY
#pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u)
#else
#pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u(corner))
#endif
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++) {
      v[i][j] = u[i - 1][j] + u[i][j - 1];
      v[i][j] += u[i - 1][j - 1]; // fault: stale-shadow
    }
  // Nothing has been written since.
#pragma dvm parallel([i][j] on v[i][j])
  for (int i = 3; i < N; i++)
    for (int j = 0; j < N; j++)
      v[i][j] = u[i - 2 - FAULTY][j]; // fault: nonlocal-read
  u[FAULTY ? 4 : N - 1][4] = 1;
#pragma dvm parallel([i][j] on v[i][j])
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++)
      v[i][j] = u[i - 1][j]; // fault: stale-shadow
#pragma dvm parallel([i][j] on u[i][j]) shadow_renew(v)
  for (int i = 0; i < N - 1; i++)
    for (int j = 0; j < N; j++)
      u[i + FAULTY][j] = v[i + 1][j]; // fault: shadow-write
#pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u[1:2 - FAULTY][0:0])
  for (int i = 0; i < N - 2; i++)
    for (int j = 0; j < N; j++) {
      v[i][j] = u[i + 1][j];
      v[i][j] += u[i + 2][j]; // fault: stale-shadow
    }
  // One coarse cell is two fine ones wide.
#pragma dvm parallel([i] on fine[i]) shadow_renew(coarse[1 - FAULTY:1])
  for (int i = 0; i < 2 * N - 1; i++) {
    fine[i] = coarse[(i + 1) / 2];
    fine[i] += coarse[i / 2]; // fault: stale-shadow
  }
#if FAULTY
#pragma dvm redistribute(fine[block])
#pragma dvm realign(coarse[i] with fine[2 * i])
#endif
#pragma dvm parallel([i] on coarse[i])
  for (int i = 0; i < N - 1; i++)
    fine[2 * i] = coarse[i + 1]; // fault: stale-shadow
}
