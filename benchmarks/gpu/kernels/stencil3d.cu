/* The rival of stencil3d.c. */
#include "rival.cuh"

/* A thread holds PLANES planes of two columns in registers. It rewrites edge columns unchanged, to store whole pairs.
 */
template <int PLANES> __global__ void sweep(int n, const double *__restrict__ u, double *__restrict__ v)
{
    int k = 2 * (blockIdx.x * blockDim.x + threadIdx.x), j = 1 + blockIdx.y * blockDim.y + threadIdx.y;
    int first = 1 + PLANES * blockIdx.z;
    if (k >= n || j >= n - 1)
        return;
    double2 pairs[PLANES + 2];
#pragma unroll
    for (int plane = 0; plane < PLANES + 2; plane++)
        pairs[plane] = *(const double2 *)&u[(min(first + plane - 1, n - 1) * n + j) * n + k];
#pragma unroll
    for (int plane = 0; plane < PLANES; plane++) {
        int at = (min(first + plane, n - 2) * n + j) * n + k;
        double2 front = pairs[plane], old = pairs[plane + 1], back = pairs[plane + 2], next;
        double2 above = *(const double2 *)&u[at - n], below = *(const double2 *)&u[at + n];
        double left = u[at - 1], right = u[at + 2];
        next.x = k == 0 ? old.x : 0.4 * old.x + 0.1 * (front.x + back.x + above.x + below.x + left + old.y);
        next.y = k == n - 2 ? old.y : 0.4 * old.y + 0.1 * (front.y + back.y + above.y + below.y + old.x + right);
        if (first + plane < n - 1)
            *(double2 *)&v[at] = next;
    }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2), cells = n * n * n;
    require(n % 2 == 0 && n > 2, argv[1], "the size must be even and over 2");
    double *u = allocate<double>(cells), *v = allocate<double>(cells);
    decltype(&sweep<1>) sweeps[] = {sweep<1>, sweep<2>, sweep<4>, sweep<8>, sweep<16>};
    dim3 blocks[] = {{32, 4}, {32, 8}, {64, 2}, {64, 4}, {128, 2}, {256, 1}};

    auto reset = [&] { fill(u, cells, 0), fill(v, cells, 0); };
    double seconds = time_fastest(COUNT(sweeps) * COUNT(blocks), steps, reset, [&](int variant) {
        int depth = variant / COUNT(blocks);
        dim3 block = blocks[variant % COUNT(blocks)];
        dim3 grid(pieces(n / 2, block.x), pieces(n - 2, block.y), pieces(n - 2, 1 << depth));
        sweeps[depth]<<<grid, block>>>(n, u, v);
        double *old = u;
        u = v;
        v = old;
    });
    report(seconds, checksum(u, cells));
}
