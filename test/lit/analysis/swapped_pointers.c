// A time loop that swaps its arrays gets one reason, and no advice that would change its results.
// RUN: heddle analyze --json %s | FileCheck %s --implicit-check-not='"message"'
// CHECK: "message": "`{{[ab]}}` and `{{[ab]}}` trade places
// CHECK: "advice": "leave it as it is
void relax(int n, int steps, double *a, double *b)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            b[i] = a[i - 1] + a[i + 1];
        double *old = a;
        a = b;
        b = old;
    }
}
