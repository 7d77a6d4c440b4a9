#include <stdio.h>

static long squares[1000];

int main(void)
{
    int i;
    for (i = 0; i < 1000; i++)
        squares[i] = (long)i * i;
    printf("square %ld\n", squares[999]);
    return 0;
}
