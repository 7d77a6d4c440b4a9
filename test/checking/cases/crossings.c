// The lengths of `across` hold from the first iteration on, and one fault gets one code.
#define N 12

#pragma dvm array distribute[block][block]
double g[N][N], h[N][N];

int main(void) {
#pragma dvm parallel([i][j] on g[i + 1][j]) across(g[1:0][0:0])
  for (int i = 0; i < N - 1; i++)
    for (int j = 0; j < N; j++)
      g[i + 1][j] = g[i][j] + (FAULTY && i + j == 0 ? g[1][1] : 0); // fault: undeclared-dependence
#pragma dvm parallel([i][j] on h[i][j]) across(g[1:0][0:0])
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++)
      h[i][j] = g[i - 1][j] + g[i][j - FAULTY]; // fault: stale-shadow
#pragma dvm parallel([i][j] on g[i][j]) remote_access(g[0][j]) shadow_renew(h)
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++) {
      g[i][j] -= g[0][j];
      if (FAULTY && i == 5)
        g[0][j] = 1; // fault: remote-buffer-write
    }
  for (int i = 1; i < N; i++)
    h[i][0] = h[i - FAULTY][0] + 1; // fault: nonlocal-read
}
