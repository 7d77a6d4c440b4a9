extern double field[SIZE];
double shape(int i);
double total(void);

static inline void scale(double factor)
{
    for (int i = 0; i < SIZE; i++)
        field[i] *= factor;
}
