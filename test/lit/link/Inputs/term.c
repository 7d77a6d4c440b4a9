static long factors[] = {1, 2, 3};

long term(int i)
{
    return factors[i % 3] * i * i;
}
