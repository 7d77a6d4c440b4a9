/* Time steps in a callee, with sequential reads and writes between them. */
#include <stdio.h>

enum { N = 5000 };
static unsigned u[N], v[N], source[N];

static void step(void)
{
    for (int i = 1; i < N - 1; i++) // hot
        v[i] = u[i - 1] + 3 * u[i + 1] + source[i];
    for (int i = 1; i < N - 1; i++) // hot
        u[i] = v[i];
}

int main(void)
{
    for (int time = 0; time < 6; time++) {
        source[100 + time] = time + 1;
        step();
        if (time % 2)
            printf("%u\n", u[101]);
    }
    fwrite(v + 200, 1, 0, stdout);
    return 0;
}
