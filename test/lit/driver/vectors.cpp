// RUN: heddle-c++ -std=c++17 %s -o %t && %threaded %t | FileCheck %s
#include <cstdio>
#include <vector>

template <typename T> T dot(const std::vector<T> &x, const std::vector<T> &y)
{
    T sum = 0;
    for (std::size_t i = 0; i < x.size(); i++)
        sum += x[i] * y[i];
    return sum;
}

int main()
{
    std::vector<long> x(1000, 2), y(1000, 3);
    for (long &value : x)
        value *= value;
    std::printf("dot %ld\n", dot(x, y));
}
// CHECK: dot 12000
// CHECK: threads: vectors.cpp:8
// CHECK: threads: vectors.cpp:16
