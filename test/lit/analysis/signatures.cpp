// RUN: heddle analyze %s | FileCheck %s
namespace io {
void put(int value);
}

[[gnu::noinline]] static void show(int value)
{
    io::put(value);
}

void show_all(int n)
{
    // CHECK: `show(int)`, through `io::put(int)`, may have effects
    for (int i = 0; i < n; i++)
        show(i);
}
