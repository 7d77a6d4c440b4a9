/* A `term` whose calls must stay in order. */
static long calls;

long term(int i)
{
    return calls = calls * 3 % 1009 + i % 2;
}
