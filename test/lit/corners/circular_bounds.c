// A condition bounds a counter by a product with that counter, as a guard that `heddle annotate` has written may.
// RUN: heddle analyze %s | FileCheck %s
void sweep(double *b, const double *c, int n, int m, int ld)
{
    for (int t = 0; t < 3; t++)
        // CHECK: line [[@LINE+1]] parallel
        for (int i = -2; i < n; i++)
            // CHECK: different iterations touch different elements of `b`
            if ((long)i * ld + i >= m && i >= (long)i * ld + m - 81)
                for (int j = i; j < m; j++)
                    b[i * ld + j] = c[i * n + j] + b[(i + 2) * 80 + j];
}
