#include "field.h"

double field[SIZE];

double shape(int i)
{
    return i % 7;
}

double total(void)
{
    double sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum += field[i];
    return sum;
}
