#include <stdio.h>

long term(int i);
static long terms[1000];

int main(void)
{
    for (int i = 0; i < 1000; i++)
        terms[i] = term(i);
    printf("term %ld\n", terms[999]);
    return 0;
}
