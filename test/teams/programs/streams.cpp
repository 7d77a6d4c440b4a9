// A stream writes pages that another rank has had to itself. The program's virtual functions are its own.
#include <fstream>
#include <iostream>
#include <memory>
#include <omp.h>
#include <stdexcept>
#include <vector>

struct Rule {
    virtual ~Rule() = default;
    virtual float next(float value, int step) const = 0;
};

struct Halving : Rule {
    float next(float value, int step) const override { return value / 2 + step; }
};

int main()
{
    const long size = 100000;
    std::unique_ptr<Rule> rule = std::make_unique<Halving>();
    std::vector<float> values(size, 1);
    std::ofstream file("scratch", std::ios::binary);
    if (!file)
        throw std::runtime_error("no file");
#pragma omp parallel // spreads
    for (int step = 0; step < 30; step++) {
        long number = omp_get_thread_num(), threads = omp_get_num_threads();
        for (long i = size * number / threads; i < size * (number + 1) / threads; i++)
            values[i] = rule->next(values[i], step);
#pragma omp barrier
#pragma omp single
        if (step % 15 == 14)
            file.write(reinterpret_cast<char *>(values.data()), size * sizeof(float)).flush();
    }
    std::cout << file.tellp() << ' ' << values[size - 5000] << '\n';
}
