// Worksharing loops over C++'s containers.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

class Grid {
  public:
    Grid(int side) : side(side), cells(side * side) {}
    double &at(int i, int j) { return cells[i * side + j]; }

    double smooth(Grid &from)
    {
        double change = 0;
#pragma omp parallel for reduction(max : change)
        for (int i = 1; i < side - 1; i++) // launched
            for (int j = 1; j < side - 1; j++) {
                at(i, j) = (from.at(i - 1, j) + from.at(i + 1, j) + from.at(i, j + 1)) / 3;
                change = std::max(change, std::abs(at(i, j) - from.at(i, j)));
            }
        return change;
    }

    int side;
    std::vector<double> cells;
};

template <class T, class F> static void apply(std::vector<T> &values, F change)
{
#pragma omp parallel for
    for (std::size_t i = 0; i < values.size(); i++) // launched
        values[i] = change(values[i], i);
}

struct Best {
    double value;
    int at;
};
#pragma omp declare reduction(best : Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) initializer(omp_priv = {-1, -1})

int main(int argc, char **)
{
    int side = 30 + argc;
    Grid a(side), b(side);
    apply(a.cells, [&](double, std::size_t i) { return double(i * i % side); });
    for (int step = 0; step < 3; step++) {
        std::printf("%.9e\n", b.smooth(a));
        std::swap(a, b);
    }
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (auto it = a.cells.begin(); it < a.cells.end(); ++it) // launched
        sum += *it;
#pragma omp parallel for
    for (double &cell : b.cells) // launched
        cell += sum;
    std::vector<std::vector<float>> rows(side, std::vector<float>(side));
#pragma omp parallel for collapse(2)
    for (int i = 0; i < side; i++) // launched
        for (int j = 0; j < side; j++)
            rows[i][j] = i - 2 * j;
    std::vector<double> scratch(4, 1.0);
#pragma omp parallel for firstprivate(scratch)
    for (int i = 0; i < side; i++) {
        scratch[0] = i;
        b.at(i, i) = scratch[0] + scratch[1];
    }
    Best best = {-1, -1};
#pragma omp parallel for reduction(best : best)
    for (int i = 0; i < side * side; i++)
        if (a.cells[i] + i * 1e-6 > best.value)
            best = {a.cells[i] + i * 1e-6, i};
    std::printf("%.9e %.9e %g %g %d\n", sum, b.at(3, 4), b.at(5, 5), rows[7][2], best.at);
}
