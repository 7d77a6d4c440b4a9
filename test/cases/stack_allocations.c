/* Arrays of variable length end with their iteration, and memory from `alloca` does not. */
#include <alloca.h>
#include <stdio.h>

enum { N = 2000 };
static int out[N];

static int middle_square(int n)
{
    int squares[n];
    for (int k = 0; k < n; k++)
        squares[k] = k * k;
    return squares[n / 2];
}

int main(int argc, char **argv)
{
    int n = argc + 3, *kept[N];
    for (int i = 0; i < N; i++) { // expect: parallel
        int own[n];
        for (int k = 0; k < n; k++)
            own[k] = i + k;
        if (own[i % n] % 3)
            continue;
        out[i] = own[i % n] + middle_square(n + i % 5);
    }
    for (int i = 0; i < N; i++) { // expect: sequential blocker(unsafe-call)
        int *cell = alloca(n * sizeof *cell);
        *cell = i + middle_square(n);
        kept[i] = cell;
    }
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + *kept[i] + out[i];
    printf("%u\n", hash);
}
