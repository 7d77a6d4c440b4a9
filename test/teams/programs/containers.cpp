// Containers, lambdas and virtual calls, with objects that one rank makes and another uses.
#include <algorithm>
#include <iostream>
#include <memory>
#include <numeric>
#include <omp.h>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual long area() const = 0;
};

struct Square : Shape {
    long side;
    explicit Square(long length) : side(length) {}
    long area() const override { return side * side; }
};

int main()
{
    std::vector<long> merged;
    std::vector<std::unique_ptr<Shape>> shapes(omp_get_max_threads());
    long areas = 0;
#pragma omp parallel reduction(+ : areas) // spreads
    {
        int me = omp_get_thread_num();
        std::vector<long> found;
        auto keep = [&](long value) { found.push_back(value * value % 1009); };
#pragma omp for schedule(dynamic, 50) nowait
        for (int i = 0; i < 2000; i++)
            if (i % 3)
                keep(i);
        std::sort(found.begin(), found.end());
        shapes[me] = std::make_unique<Square>(me + 2);
#pragma omp critical
        merged.insert(merged.end(), found.begin(), found.end());
#pragma omp barrier
        areas += (me + 1) * shapes[(me + 1) % shapes.size()]->area();
    }
    std::cout << merged.size() << ' ' << std::accumulate(merged.begin(), merged.end(), 0L) << ' ' << areas << '\n';
}
