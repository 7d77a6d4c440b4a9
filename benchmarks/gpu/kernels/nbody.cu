/* The rival of nbody.c, with the same square root and division. Velocities are all x, then all y, then all z. */
#include "rival.cuh"

enum { TILE = 128 };
constexpr double dt = 0.01, softening = 0.01;

struct __align__(16) Body {
    double x, y, z, mass;
};

__global__ void place(int n, Body *bodies, double *velocity)
{
    int i = blockIdx.x * TILE + threadIdx.x;
    bodies[i] = {noise(i), noise(n + i), noise(2 * n + i), (1 + noise(3 * n + i)) / n};
    velocity[i] = velocity[n + i] = velocity[2 * n + i] = 0;
}

/* A thread accelerates OWN bodies. The grid's rows share out the tiles, as one thread a body cannot fill a large GPU.
 */
template <int OWN> __global__ void accelerate(int n, const Body *__restrict__ bodies, double *velocity)
{
    __shared__ Body tile[TILE];
    int first = blockIdx.x * TILE * OWN + threadIdx.x;
    Body own[OWN];
    double ax[OWN] = {}, ay[OWN] = {}, az[OWN] = {};
    for (int i = 0; i < OWN; i++)
        own[i] = bodies[first + i * TILE];
    for (int start = blockIdx.y * TILE; start < n; start += gridDim.y * TILE) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < TILE; j++) {
            Body other = tile[j];
#pragma unroll
            for (int i = 0; i < OWN; i++) {
                double dx = other.x - own[i].x, dy = other.y - own[i].y, dz = other.z - own[i].z;
                double squared = softening + dx * dx + dy * dy + dz * dz;
                double pull = other.mass / (squared * sqrt(squared));
                ax[i] += pull * dx;
                ay[i] += pull * dy;
                az[i] += pull * dz;
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < OWN; i++) {
        atomicAdd(&velocity[first + i * TILE], dt * ax[i]);
        atomicAdd(&velocity[n + first + i * TILE], dt * ay[i]);
        atomicAdd(&velocity[2 * n + first + i * TILE], dt * az[i]);
    }
}

__global__ void advance(int n, Body *bodies, const double *velocity)
{
    int i = blockIdx.x * TILE + threadIdx.x;
    bodies[i].x += dt * velocity[i];
    bodies[i].y += dt * velocity[n + i];
    bodies[i].z += dt * velocity[2 * n + i];
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1), steps = argument(argc, argv, 2);
    require(n % (2 * TILE) == 0, argv[1], "the size must be a multiple of 256");
    Body *bodies = allocate<Body>(n);
    double *velocity = allocate<double>(3 * n);
    decltype(&accelerate<1>) kernels[] = {accelerate<1>, accelerate<2>};
    int rows[] = {1, 8, 64};

    auto reset = [&] { place<<<n / TILE, TILE>>>(n, bodies, velocity); };
    double seconds = time_fastest(COUNT(kernels) * COUNT(rows), steps, reset, [&](int variant) {
        int own = 1 + variant / COUNT(rows);
        dim3 grid(n / (TILE * own), rows[variant % COUNT(rows)]);
        kernels[own - 1]<<<grid, TILE>>>(n, bodies, velocity);
        advance<<<n / TILE, TILE>>>(n, bodies, velocity);
    });
    report(seconds, checksum(velocity, 3 * n));
}
