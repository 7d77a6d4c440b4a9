// Distributed arrays of every storage, in two files.
// RUN: %everywhere %s %S/Inputs/smoothing.cdv
#include <stdio.h>
#include <stdlib.h>

enum { N = 24, LARGE = 1 << 16 };

#pragma dvm template[2 * N + 4] distribute[multblock(4)]
void *line;
#pragma dvm array align([k] with line[2 * k + 1])
double odd[N], other[N];
#pragma dvm array
extern double (*field)[N];

void make_field(int rows);
#pragma dvm inherit(to, from)
void smooth(int rows, double (*to)[N], double from[][N]);

static double locals(int n)
{
    double sum = 0;
    for (int round = 1; round <= 2; round++) {
#pragma dvm array distribute[block]
        double large[LARGE];
#pragma dvm array align([k] with large[(n - n + 2) * k + (round - 1)])
        double variable[n * round];
#pragma dvm array distribute[block]
        static int kept[N];
#pragma dvm parallel([k] on large[k])
        for (int k = 0; k < LARGE; k++)
            large[k] = k % 13;
#pragma dvm parallel([k] on variable[k])
        for (int k = 0; k < n * round; k++)
            variable[k] = large[2 * k + round - 1];
#pragma dvm parallel([k] on kept[k]) reduction(sum(sum))
        for (int k = 0; k < N; k++)
            sum += kept[k] += variable[k] * k;
    }
    return sum;
}

int main(void)
{
    int rows = 17, parts = 1;
#ifdef _DVMH
    parts = dvmh_get_num_procs(1);
#endif
    float weights[] = {1, 5, 2};
    int sizes[parts];
    for (int p = 0; p < parts; p++)
        sizes[p] = p ? 2 : N - 2 * (parts - 1);
    make_field(rows);
#pragma dvm array
    double (*copy)[N];
    copy = (double (*)[N])malloc(sizeof(double[rows][N]));
#pragma dvm realign(copy[r][c] with field[r][c]) new_value
    smooth(rows, copy, field);
#pragma dvm redistribute(field[wgtblock(weights, 3)][*])
    smooth(rows, field, copy);
#pragma dvm redistribute(field[][genblock(sizes)])
#pragma dvm parallel([k] on line[2 * k + 1])
    for (int k = 0; k < N; k++)
        other[k] = odd[k] = k;
#pragma dvm realign(odd[k] with field[][-k + (N - 1)])
#pragma dvm parallel([k] on odd[k])
    for (int k = 0; k < N; k++)
        odd[k] += field[3][N - 1 - k];

    FILE *file = fopen("field.bin", "wbp");
#pragma dvm get_actual(field)
    if (!file || fwrite(field, sizeof *field, rows, file) != (size_t)rows || fclose(file))
        return 1;
    file = fopen("field.bin", "rbls");
    if (!file || fread(copy, sizeof *copy, rows, file) != (size_t)rows || fclose(file))
        return 1;
    double sum = 0;
#pragma dvm parallel([r][c] on copy[r][c]) reduction(sum(sum))
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < N; c++)
            sum += copy[r][c] * (r + 1) + odd[c] * other[c];
    printf("%.9e %g\n", sum, locals(N) + locals(N + 1));
    free(copy);
    free(field);
}
