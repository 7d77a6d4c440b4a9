// A block must not follow pointers that only the winners of a maximum have.
// RUN: heddle-cc -fheddle-verify %s -lm -o %t && %threaded %t | FileCheck %s
// CHECK: 42
#include <stdio.h>
struct item {
    int id;
};
int score[1000];
struct item *items[1000], one = {42};

__attribute__((noinline)) int best_id(int n)
{
    int best = 0, id = -1;
    for (int i = 0; i < n; i++)
        if (score[i] > best) {
            best = score[i];
            id = items[i]->id;
        }

    return id;
}

int main(void)
{
    score[500] = 7;
    items[500] = &one;
    printf("%d\n", best_id(1000));
}
