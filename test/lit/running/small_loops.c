// A short loop does not even reach the runtime, and a long one does.
// RUN: heddle-cc %s -o %t
// RUN: env HEDDLE_STATS=%t.json %t 24 && not grep line %t.json
// RUN: env HEDDLE_STATS=%t.json %t 1000000 && grep '"line": 12' %t.json
#include <stdlib.h>

double a[1000000];

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    for (int i = 0; i < n; i++)
        a[i] += i;
    return a[3] != 3;
}
