/* The rival of matmul.c: cuBLAS in its default math mode. */
#include "rival.cuh"
#include <cublas_v2.h>

static void check(cublasStatus_t status, const char *call)
{
    require(status == CUBLAS_STATUS_SUCCESS, call, cublasGetStatusString(status));
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    REAL *a = allocate<REAL>(n * n), *b = allocate<REAL>(n * n), *c = allocate<REAL>(n * n), one = 1, zero = 0;
    fill(a, n * n, 0);
    fill(b, n * n, n * n);
    cublasHandle_t handle;
    CHECK(cublasCreate(&handle));

    // cuBLAS stores by columns, so it sees the transposes, and multiplies them in the other order.
    double seconds = time_steps(WARM_UP_STEPS, steps, [&] {
        CHECK(GEMM(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
        REAL *first = a;
        a = b;
        b = first;
    });
    report(seconds, checksum(c, n * n));
}
