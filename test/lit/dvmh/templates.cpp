// Directives in namespaces, members, templates and lambdas.
// RUN: heddle-c++ -Wall -Werror -fheddle-dvmh -fheddle-verify %s -o %t && %threaded %t | FileCheck %s
// CHECK: 4950 200 5150
extern "C" int printf(const char *, ...);

namespace data {
#pragma dvm array distribute[block]
double a[100];
}
using data::a;

struct Summing {
    int n = 100;
    double total()
    {
        double sum = 0;
#pragma dvm parallel([i] on a[i]) reduction(sum(sum))
        for (int i = 0; i < n; i++) // CHECK-DAG: templates.cpp:[[#@LINE]]
            sum += a[i];
        return sum;
    }
};

template <class Number> Number total(const Number *terms, int count)
{
    Number sum = 0;
#pragma dvm parallel(1) reduction(sum(sum))
    for (int i = 0; i < count; i++) // CHECK-DAG: templates.cpp:[[#@LINE]]
        sum += terms[i];
    return sum;
}

int main()
{
#pragma dvm array distribute[block]
    int *twos;
    twos = new int[100];
#pragma dvm parallel([i] on a[i])
    for (int i = 0; i < 100; i++) { // CHECK-DAG: templates.cpp:[[#@LINE]]
        a[i] = i;
        twos[i] = 2;
    }
    auto both = [&] {
        double sum = 0, pair[2];
#pragma dvm parallel(1) private(pair) reduction(sum(sum))
        for (int i = 0; i < 100; i++) { // CHECK-DAG: templates.cpp:[[#@LINE]]
            pair[0] = a[i];
            pair[1] = twos[i];
            sum += pair[i % 2] + pair[1 - i % 2];
        }
        return sum;
    };
    printf("%g %d %g\n", Summing().total(), total(twos, 100), both());
    delete[] twos;
}
