// What C++ and its library do within OpenMP's loops.
#include <algorithm>
#include <atomic>
#include <memory>
#include <omp.h>
#include <vector>

int main() {
  std::vector<double> cells(12, 1.0);
  std::vector<std::vector<int>> lists(omp_get_max_threads());
  std::atomic<int> count{0};
  const auto shared = std::make_shared<int>(1);
  double most = 0, sum = 0;
#pragma omp parallel for reduction(max : most) reduction(+ : sum)
  for (int i = 1; i < 12; i++) {
    static const std::vector<int> table(3, 1);
    const auto copy = shared;
    count++;
    cells[i] += cells[i - FAULTY]; // fault: undeclared-dependence
    most = std::max(most, cells[i]);
    [&] { sum += table[1] + *copy; }();
  }
#pragma omp parallel for
  for (int i = 0; i < 12; i++)
    lists[omp_get_thread_num()].push_back(i);
#pragma omp parallel for
  for (int i = 0; i < 10; i += 2)
    std::swap(cells[i], cells[i + 1 + FAULTY]); // fault: undeclared-dependence
#pragma omp parallel for
  for (int i = 0; i < 10; i += 2)
    std::swap(cells[i], cells[i + 1 + FAULTY]); // fault: undeclared-dependence
  std::vector<int> all;
#pragma omp parallel for if (FAULTY)
  for (int i = 0; i < 12; i++)
    all.push_back(i); // fault: undeclared-dependence
}
