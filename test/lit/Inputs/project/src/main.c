#include "field.h"
#include <stdio.h>

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        field[i] = shape(i);
    scale(2);
    printf("total %.0f\n", total());
}
