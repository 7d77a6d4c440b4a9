void damp(double *x, const double *by);

double weight(int i)
{
    return 1 + i * i % 13;
}

void smooth(double *x, int n)
{
    for (int i = 0; i < n; i++) { // expect: parallel
        double by = 0.01 * i;
        damp(&x[i], &by);
    }
}
