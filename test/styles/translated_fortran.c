/* C as a Fortran translator writes it: arguments by address, static locals, shifted bases and labels.
 * small: 37
 * large: 1700
 */
#include <stdio.h>
#include <stdlib.h>

typedef long integer;
typedef double doublereal;
#define abs(x) ((x) >= 0 ? (x) : -(x))

struct {
    doublereal growth;
    integer swaps;
} counts_;

static integer c__1 = 1;

int addmul_(integer *n, doublereal *alpha, doublereal *x, integer *incx, doublereal *y)
{
    integer i__1;
    static integer i__, ix;
    --y;
    --x;
    if (*n <= 0 || *alpha == 0.)
        return 0;
    if (*incx == 1)
        goto L20;
    ix = 1;
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) {
        y[i__] += *alpha * x[ix];
        ix += *incx;
    }
    return 0;
L20:
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) {
        y[i__] += *alpha * x[i__];
    }
    return 0;
}

int factor_(doublereal *a, integer *lda, integer *n, integer *pivots)
{
    integer a_dim1, a_offset, i__1, i__2, i__3;
    doublereal d__1, d__2;
    static integer i__, j, k, l;
    static doublereal t;
    a_dim1 = *lda;
    a_offset = 1 + a_dim1;
    a -= a_offset;
    --pivots;
    i__1 = *n - 1;
    for (k = 1; k <= i__1; ++k) {
        l = k;
        i__ = k;
    L10:
        ++i__;
        if ((d__1 = a[i__ + k * a_dim1], abs(d__1)) > (d__2 = a[l + k * a_dim1], abs(d__2)))
            l = i__;
        if (i__ < *n)
            goto L10;
        pivots[k] = l;
        t = a[l + k * a_dim1];
        a[l + k * a_dim1] = a[k + k * a_dim1];
        a[k + k * a_dim1] = t;
        counts_.swaps += l != k;
        i__2 = *n;
        for (i__ = k + 1; i__ <= i__2; ++i__)
            a[i__ + k * a_dim1] /= -t;
        i__2 = *n;
        for (j = k + 1; j <= i__2; ++j) {
            t = a[l + j * a_dim1];
            if (l == k)
                goto L30;
            a[l + j * a_dim1] = a[k + j * a_dim1];
            a[k + j * a_dim1] = t;
        L30:
            i__3 = *n - k;
            addmul_(&i__3, &t, &a[k + 1 + k * a_dim1], &c__1, &a[k + 1 + j * a_dim1]);
        }
    }
    i__1 = *n;
    for (j = 1; j <= i__1; ++j) { // hot
        i__2 = j;
        for (i__ = 1; i__ <= i__2; ++i__) {
            d__1 = a[i__ + j * a_dim1];
            d__2 = abs(d__1);
            counts_.growth = counts_.growth >= d__2 ? counts_.growth : d__2;
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    integer n = atol(argv[1]), lda = n + 1, seed = 1325;
    doublereal *a = calloc(lda * n, sizeof *a);
    integer *pivots = calloc(n, sizeof *pivots);
    for (integer j = 0; j < n; j++)
        for (integer i = 0; i < n; i++) {
            seed = seed * 48271 % 2147483647;
            a[i + j * lda] = seed / 1073741824.0 - 1;
        }
    factor_(a, &lda, &n, pivots);
    printf("%ld %ld %.6e %.6e\n", counts_.swaps, pivots[n / 2], counts_.growth, a[(n - 1) * (lda + 1)]);
}
