/* `#pragma heddle private` and `reduction`, for scalars and arrays in every kind of storage. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000, WIDTH = 16, FAR = 90000 };
static long in[N], out[N], shared_scratch[WIDTH], total, bins[WIDTH];
static int slot[N], far[N];

static void private_scalar(int n)
{
    long t = 0;
#pragma heddle private(t)
    for (int i = 0; i < n; i++) { // hot
        if (in[i] % 4 == 0)
            t = in[i] * 3;
        out[i] += 1;
        if (in[i] % 8 == 0)
            out[i] += t;
    }
}

static void private_arrays(int n)
{
    long local[WIDTH], *heap = malloc(sizeof local);
#pragma heddle private(local, shared_scratch)
    for (int i = 0; i < n; i++) { // hot
        for (int k = 0; k <= slot[i]; k++)
            local[k] = shared_scratch[k] = in[i] + k;
        out[i] += local[in[i] % (slot[i] + 1)] * shared_scratch[slot[i] / 2];
    }
#pragma heddle private(heap)
    for (int i = 0; i < n; i++) { // hot
        for (int k = 0; k < WIDTH; k++)
            if (k <= slot[i])
                heap[k] = in[i] - k;
        for (int k = 0; k < WIDTH; k++)
            if (2 * k <= slot[i])
                out[i] += heap[k];
    }
    free(heap);
}

static long reductions(int n)
{
    long sum = 5, largest = -1;
#pragma heddle reduction(+ : sum) reduction(max : largest)
    for (int i = 0; i < n; i++) { // expect: parallel reduction(sum:sum,max:largest)
        sum = (2 * sum + 2 * in[i]) / 2;
        largest += largest < in[i] ? in[i] - largest : 0;
    }
#pragma heddle reduction(+ : total, bins)
    for (int i = 0; i < n; i++) { // hot
        total = (total * 4 + in[i] * 4) / 4;
        bins[slot[i]] = (bins[slot[i]] * 2 + 6) / 2;
    }
    return sum * 1000 + largest;
}

static long cannot_be_honoured(int n)
{
    long sum = 0, counter = 0;
#pragma heddle reduction(+ : sum)
    for (int i = 0; i < n; i++) { // expect: sequential blocker(dependence)
        sum += in[i];
        out[i] += sum;
    }
#pragma heddle private(counter)
    for (int i = 0; i < n; i++) { // expect: sequential blocker(dependence)
        counter = counter * 3 % 101 + 1;
        out[i] += counter;
    }
    return sum;
}

/* The extent of the copies holds only for a mask that is not negative. */
static void masked_scratch(int n, char *t, int mask)
{
#pragma heddle private(t)
    for (int i = 0; i < n; i++) { // hot
        t[far[i] & mask] = (char)i;
        out[i] += t[far[i] & mask];
    }
}

int main(int argc, char **argv)
{
    int n = N + 1 - argc;
    for (int i = 0; i < N; i++) {
        in[i] = i * 37 % 501;
        slot[i] = i * 7 % WIDTH;
        far[i] = i * 7919 % FAR;
    }
    private_scalar(n);
    private_arrays(n);
    char *bytes = malloc(FAR);
    masked_scratch(n, bytes, 255 * argc);
    masked_scratch(n, bytes, -argc);
    free(bytes);
    unsigned long hash = reductions(n);
    hash += cannot_be_honoured(n);
    for (int i = 0; i < N; i++)
        hash = hash * 31 + out[i] + bins[i % WIDTH];
    printf("%lu %ld\n", hash, total);
}
