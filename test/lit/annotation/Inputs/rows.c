// Pipelines with few rows and columns, or none.
#include <stdio.h>

int grid[100][100];

void falling(int rows, long columns)
{
    if (rows != 2)
        for (int i = rows; i > 0; i--)
            for (long j = columns; j >= 1; j--)
                grid[i][j] = (grid[i + 1][j] + grid[i][j + 1] + 1) % 1001;
    else
        grid[1][1]++;
}

void from_one(unsigned rows, unsigned columns)
{
    for (unsigned i = 1; i < rows; i++)
        for (unsigned j = 1; j < columns; j++)
            grid[i][j] = (grid[i - 1][j] + grid[i][j - 1] + 1) % 1001;
}

void from_zero(unsigned rows, unsigned columns)
{
    for (unsigned i = 0; i < rows; i++)
        for (unsigned j = 0; j < columns; j++)
            grid[i + 1][j + 1] = (grid[i][j + 1] + grid[i + 1][j] + 1) % 1001;
}

void to_zero(unsigned rows, unsigned columns)
{
    for (unsigned i = rows; i > 0; i--)
        for (unsigned j = columns; j > 0; j--)
            grid[i][j] = (grid[i + 1][j] + grid[i][j + 1] + 1) % 1001;
}

void hidden_bound(int rows, int end)
{
    for (int i = 1; i < rows; i++)
        for (int j = 1; j < end; j++) {
            int end = grid[i - 1][j] + grid[i][j - 1];
            grid[i][j] = end % 1001;
        }
}

int main(int argc, char **argv)
{
    static const int sizes[] = {0, 1, 2, 3, 70};
    for (int k = 0; k < 25; k++) {
        int rows = argc * sizes[k / 5], columns = argc * sizes[k % 5];
        falling(rows, columns);
        from_one(rows, columns);
        from_zero(rows, columns);
        to_zero(rows, columns);
        hidden_bound(rows, columns);
        printf("%d %d\n", grid[1][1], grid[rows][columns]);
    }
}
