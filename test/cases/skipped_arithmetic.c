/* Fixed values that a condition skips. Guards compute them all the same, and must not count on that condition. */
#include <limits.h>
#include <stdio.h>

enum { LENGTH = 400 };
static unsigned a[2 * LENGTH];

__attribute__((noinline)) void behind_sign(int t, int n, int shift)
{
    for (int i = 0; i < n; i++) // hot
        if (t < 0 || t % 2 == 0)
            a[i + shift] += 3 * a[i] + 1;
}

__attribute__((noinline)) void chosen_by_sign(int t, int n)
{
    for (int i = 0; i < n; i++) // hot
        a[i + (t >= 0 ? t % 2 : 1)] += 3 * a[i] + 1;
}

__attribute__((noinline)) void half_in_choice(int t, int n, int shift)
{
    for (int i = 0; i < n; i++) // hot
        if (t < 0 || (n > 5 ? t / 2 : 2) < 1)
            a[i + shift] += 3 * a[i] + 1;
}

__attribute__((noinline)) void half_in_quotient(int t, int n, int shift)
{
    for (int i = 0; i < n; i++) // hot
        if (t < 0 || (t / 2 - n) / 3 < -LENGTH / 3)
            a[i + shift] += 3 * a[i] + 1;
}

__attribute__((noinline)) void beyond_limit(int limit, int n, int shift)
{
    for (int i = 0; i < n; i++) // hot
        if (limit == INT_MAX || (n > 5 ? limit + 1 : 2) < 1)
            a[i + shift] += 3 * a[i] + 1;
}

static void print_hash(void)
{
    unsigned hash = 0;
    for (int i = 0; i < 2 * LENGTH; i++)
        hash = hash * 31 + a[i];
    printf("%x\n", hash);
}

int main(int argc, char **argv)
{
    int n = LENGTH + 2 - argc;
    for (int t = -3; t < 4; t++) {
        int shift = t < 0 ? argc : 0;
        behind_sign(t, n, shift);
        chosen_by_sign(t, n);
        half_in_choice(t, n, shift);
        half_in_quotient(t, n, shift);
        beyond_limit(t < 0 ? INT_MAX : -t, n, shift);
        print_hash();
    }
}
