#include "field.h"
#include <stdio.h>

int main(void)
{
    double peak = 0;
    for (int i = 0; i < SIZE; i++)
        peak = shape(i) > peak ? shape(i) : peak;
    printf("peak %.0f\n", peak);
}
