/* Heads that a directive would count otherwise than C does, and values that outlive loops with no iterations. */
#include <limits.h>
#include <stddef.h>
#include <stdio.h>

enum { N = 1024 };
static int a[N];
static volatile int zero;

static void show(const char *name, long value)
{
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + (unsigned)a[i];
    printf("%s %ld %u\n", name, value, hash);
}

#define CASE __attribute__((noinline)) long

CASE wrapping(unsigned from, unsigned to)
{
    for (unsigned u = UINT_MAX - 299; u != 300; u++)
        a[u + 300] += (int)(u & 15);
    for (unsigned u = from; u != to; u++)
        a[u + 300] += 1;
    for (unsigned u = 300; u != UINT_MAX - 299; u--)
        a[u + 300] *= 3;
    for (signed char c = 120; c != 100; c++)
        a[c + 128] += c;
    for (unsigned u = 0; u != to; u++) // hot
        a[u] += 2;
    return 0;
}

CASE unsigned_bound(int from, unsigned to, size_t wide)
{
    for (int i = from; i < to; i++)
        a[i + 8] += 5;
    for (int i = from; i < wide; i++)
        a[i + 8] += 7;
    return 0;
}

CASE compared_without_signs(int to, int low)
{
    unsigned end = to, floor = low;
    for (int i = -3; i < end; i++)
        a[i + 8] += 19;
    int start = -3;
    for (int i = start; i < end; i++)
        a[i + 8] += 37;
    for (long i = -3; i < (size_t)end; i++)
        a[i + 8] += 23;
    for (short i = -3; i < 100u; i++)
        a[i + 8] += 29;
    for (int i = 300; i > floor; i--)
        a[i + 8] += 31;
    return 0;
}

CASE signed_bound(unsigned from, int to, long wide)
{
    for (unsigned u = from; u < wide; u++)
        a[u] += 11;
    for (size_t u = from; u <= (size_t)to; u += 3)
        a[u] += 13;
    return 0;
}

CASE wide_bound(long to)
{
    for (int i = 0; i < to; i++)
        a[i] += 17;
    return 0;
}

CASE long_strides(void)
{
    long sum = 0;
    for (int i = -2000000000; i < 2000000000; i += 1000000)
        sum += i ^ 5;
    for (unsigned u = 0; u < 4290000000u; u += 10000000)
        sum += u ^ 9;
    return sum;
}

struct size {
    int columns;
};

CASE unread_bound(int rows, const struct size *size, int divisor, int cube[][8][8])
{
    for (int i = 0; i < rows; i++) // hot
        for (int j = 0; j < size->columns; j++)
            for (int k = 0; k < 8; k++)
                cube[i][j][k] += i + j;
    for (int i = 0; i < rows; i++) // hot
        for (int j = 0; j < 8 / divisor; j++)
            for (int k = 0; k < 8; k++)
                cube[i][j][k] *= 3;
    return 0;
}

CASE last_value(int n)
{
    int x = -7;
    for (int i = 0; i < n; i++) { // hot
        x = a[i] + i;
        a[i] = x ^ 1;
    }
    return x;
}

CASE last_counter(int from, int to)
{
    int i;
    for (i = from; i < to; i += 4) // hot
        a[i] += to;
    return i;
}

CASE induction(int n)
{
    int k = 3;
    for (int i = 0; i < n; i++) { // hot
        a[k] += i;
        k += 2;
    }
    return k;
}

CASE last_match(int n)
{
    int found = -1;
    for (int i = 0; i < n; i++)
        if (a[i] % 3 == 0)
            found = i + 2 * a[i];
    return found;
}

int main(void)
{
    show("wrapping", wrapping(UINT_MAX - 99 + zero, 200 + zero));
    for (int from = -5 + zero; from <= 5; from += 5)
        show("unsigned bound", unsigned_bound(from, 500 + zero, 600 + zero));
    for (int low = -5 + zero; low <= 5; low += 10)
        show("without signs", compared_without_signs(500 + zero, low));
    show("signed bound", signed_bound(2 + zero, 500 + zero, 600 + zero));
    show("negative bound", signed_bound(2 + zero, 500 + zero, -4294967000L + zero));
    show("wide bound", wide_bound(-4294967000L + zero) + wide_bound(700 + zero));
    show("long strides", long_strides());
    show("read bound", unread_bound(9 + zero, &(struct size){5 + zero}, 2 + zero, (void *)a));
    show("unread bound", unread_bound(zero, NULL, zero, (void *)a));
    for (int n = 400 + zero; n > -200; n -= 200) {
        show("last value", last_value(n));
        show("last counter", last_counter(7, n));
        show("induction", induction(n));
        show("last match", last_match(n));
    }
    return 0;
}
