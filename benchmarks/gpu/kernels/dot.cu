/* The rival of dot.c: one pass with vector loads, and one atomic addition for each block. */
#include "rival.cuh"

template <int UNROLL>
__global__ void dot(int pairs, const double2 *__restrict__ x, const double2 *__restrict__ y, double *total)
{
    double sum = 0;
#pragma unroll UNROLL
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < pairs; i += gridDim.x * blockDim.x) {
        double2 a = x[i], b = y[i];
        sum += a.x * b.x + a.y * b.y;
    }
    reduce_into<false>(total, sum);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2), processors;
    require(n % 2 == 0, argv[1], "the size must be even");
    CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    double *x = allocate<double>(n), *y = allocate<double>(n), *total = allocate<double>(1), result;
    fill(x, n, 0);
    fill(y, n, n);
    decltype(&dot<1>) dots[] = {dot<1>, dot<2>, dot<4>};
    struct {
        int blocks_per_processor, threads;
    } shapes[] = {{2, 1024}, {4, 512}, {4, 256}, {8, 256}, {32, 512}, {128, 256}};

    auto reset = [&] { result = 0; };
    double seconds = time_fastest(COUNT(dots) * COUNT(shapes), steps, reset, [&](int variant) {
        auto shape = shapes[variant % COUNT(shapes)];
        int blocks = shape.blocks_per_processor * processors;
        CHECK(cudaMemsetAsync(total, 0, sizeof *total));
        dots[variant / COUNT(shapes)]<<<blocks, shape.threads>>>(n / 2, (double2 *)x, (double2 *)y, total);
        result = hypot(result, fetch(total));
    });
    report(seconds, result);
}
