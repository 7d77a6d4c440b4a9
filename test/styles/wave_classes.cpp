/* A Schroedinger wave packet in modern C++: vectors in a class, std::complex, lambdas, range-for and swap.
 * small: 40 6
 * large: 1200 150
 */
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

template <typename T> class Grid {
  public:
    Grid(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), cells_(rows * columns) {}
    T &operator()(std::size_t i, std::size_t j) { return cells_[i * columns_ + j]; }
    const T &operator()(std::size_t i, std::size_t j) const { return cells_[i * columns_ + j]; }
    std::size_t rows() const { return rows_; }
    std::size_t columns() const { return columns_; }
    auto begin() { return cells_.begin(); }
    auto end() { return cells_.end(); }
    void swap(Grid &other) { cells_.swap(other.cells_); }

  private:
    std::size_t rows_, columns_;
    std::vector<T> cells_;
};

using Complex = std::complex<double>;

template <typename F> void for_interior(std::size_t rows, std::size_t columns, F visit)
{
    for (std::size_t i = 1; i + 1 < rows; ++i) // hot
        for (std::size_t j = 1; j + 1 < columns; ++j)
            visit(i, j);
}

class Packet {
  public:
    explicit Packet(std::size_t n) : old_(n, n), now_(n, n), potential_(n, std::vector<double>(n))
    {
        if (n < 3)
            throw std::invalid_argument("the grid is too small");
        for (std::size_t i = 0; i < n; ++i)
            for (std::size_t j = 0; j < n; ++j) {
                const double x = double(i) / n - 0.4, y = double(j) / n - 0.5;
                now_(i, j) = old_(i, j) = std::polar(std::exp(-60 * (x * x + y * y)), 30 * x);
                potential_[i][j] = x > 0.2 && x < 0.25 ? 0.4 : 0.0;
            }
    }

    void step()
    {
        const Complex factor(0, 0.1);
        for_interior(now_.rows(), now_.columns(), [&](std::size_t i, std::size_t j) {
            Complex laplacian = now_(i - 1, j) + now_(i + 1, j) + now_(i, j - 1) + now_(i, j + 1) - 4.0 * now_(i, j);
            old_(i, j) += factor * (laplacian - potential_[i][j] * now_(i, j));
        });
        now_.swap(old_);
    }

    double normalize()
    {
        double norm = std::accumulate(now_.begin(), now_.end(), 0.0, [](double sum, Complex z) { return sum + std::norm(z); });
        const double scale = 1 / std::sqrt(norm);
        for (auto &z : now_)
            z *= scale;
        std::transform(old_.begin(), old_.end(), old_.begin(), [=](Complex z) { return z * scale; });
        return norm;
    }

    double peak()
    {
        double highest = 0;
        for (const auto &z : now_)
            highest = std::max(highest, std::abs(z));
        return highest;
    }

  private:
    Grid<Complex> old_, now_;
    std::vector<std::vector<double>> potential_;
};

int main(int, char **argv)
try {
    Packet packet(std::stoul(argv[1]));
    const int steps = std::stoi(argv[2]);
    for (int t = 1; t <= steps; ++t) {
        packet.step();
        if (t % (steps / 3) == 0) {
            const double norm = packet.normalize();
            std::printf("%d %.8e %.8e\n", t, norm, packet.peak());
        }
    }
    Packet impossible(2);
} catch (const std::invalid_argument &error) {
    std::puts(error.what());
}
