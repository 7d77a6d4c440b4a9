/* The rival of stencil2d.c, and with -DCONVERGE=1 of converge2d.c. */
#include "rival.cuh"

/* A thread holds ROWS rows of two columns in registers. It rewrites edge columns unchanged, to store whole pairs. */
template <int ROWS> __global__ void sweep(int n, const double *__restrict__ u, double *__restrict__ v, double *change)
{
    int j = 2 * (blockIdx.x * blockDim.x + threadIdx.x), top = 1 + ROWS * (blockIdx.y * blockDim.y + threadIdx.y);
    double largest = 0;
    if (j < n && top < n - 1) {
        double2 pairs[ROWS + 2];
#pragma unroll
        for (int row = 0; row < ROWS + 2; row++)
            pairs[row] = *(const double2 *)&u[min(top + row - 1, n - 1) * n + j];
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            int at = min(top + row, n - 2) * n + j;
            double2 above = pairs[row], old = pairs[row + 1], below = pairs[row + 2], next;
            double left = u[at - 1], right = u[at + 2];
            next.x = j == 0 ? old.x : 0.25 * (above.x + below.x + left + old.y);
            next.y = j == n - 2 ? old.y : 0.25 * (above.y + below.y + old.x + right);
            if (top + row < n - 1) {
                *(double2 *)&v[at] = next;
                largest = fmax(largest, fmax(fabs(next.x - old.x), fabs(next.y - old.y)));
            }
        }
    }
    if (CONVERGE)
        reduce_into<true>(change, largest);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    require(n % 2 == 0 && n > 2, argv[1], "the size must be even and over 2");
    double *u = allocate<double>(n * n), *v = allocate<double>(n * n), *largest = allocate<double>(1), change;
    decltype(&sweep<1>) sweeps[] = {sweep<1>, sweep<2>, sweep<4>, sweep<8>, sweep<16>};
    dim3 blocks[] = {{32, 8}, {64, 4}, {128, 1}, {128, 2}, {256, 1}};

    auto reset = [&] { fill(u, n * n, 0), fill(v, n * n, 0), change = 1; };
    double seconds = time_fastest(COUNT(sweeps) * COUNT(blocks), steps, reset, [&](int variant) {
        if (change <= 1e-12)
            return;
        int depth = variant / COUNT(blocks);
        dim3 block = blocks[variant % COUNT(blocks)], grid(pieces(n / 2, block.x), pieces(n - 2, block.y << depth));
        if (CONVERGE)
            CHECK(cudaMemsetAsync(largest, 0, sizeof *largest));
        sweeps[depth]<<<grid, block>>>(n, u, v, largest);
        if (CONVERGE)
            change = fetch(largest);
        double *old = u;
        u = v;
        v = old;
    });
    report(seconds, checksum(u, n * n) * change);
}
