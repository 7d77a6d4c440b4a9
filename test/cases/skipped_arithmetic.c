/* Values that a condition skips. What is known of them under that condition must not count where it fails. */
#include <limits.h>
#include <stdio.h>

enum { LENGTH = 400 };
static unsigned a[2 * LENGTH], b[LENGTH];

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

__attribute__((noinline)) void beyond_narrow_type(int t, int n)
{
    for (int i = 0; i < n; i++) { // expect: unproven
        signed char k = 0;
        if (i < 100) {
            if (t > 0)
                k = i;
            else
                k = i + 1;
            b[i] = a[k];
        }
        if (i > 200)
            a[i + k] += 3 * a[i + k - 1];
    }
}

__attribute__((noinline)) void past_narrow_type(int t, int n, unsigned *to)
{
    for (int i = 0; i < n; i++) { // hot
        if (i < 100) {
            signed char k;
            if (t > 0)
                k = i;
            else
                k = i + 1;
            if (k < 3 || b[k] == 1)
                continue;
        }
        to[i] += i;
    }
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
        beyond_narrow_type(t, n);
        past_narrow_type(t, n, a);
        print_hash();
    }
}
