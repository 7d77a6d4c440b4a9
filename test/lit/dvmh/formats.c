// The blocks that each format and alignment give four ranks.
// REQUIRES: mpi
// RUN: clang -I%root -c %S/Inputs/print_placements.c -o %t.o
// RUN: heddle-cc -fheddle-dvmh -fheddle-verify -fheddle-target=mpi %s %t.o -Wl,--wrap=heddle_place_array -o %t
// RUN: mpirun -n 4 %t 2> %t.err | FileCheck %s --implicit-check-not=placed
// RUN: FileCheck %s --check-prefix=WARNS --implicit-check-not=warning: < %t.err
#include <stdlib.h>

#pragma dvm array distribute[block][block]
double grid[10][6]; // CHECK: placed 8-byte elements: [10: 0-5 5-10] [6: 0-3 3-6]
#pragma dvm array align([j][i] with grid[i][j])
float turned[6][10]; // CHECK: placed 4-byte elements: [6: 0-3 3-6] [10: 0-5 5-10]
#pragma dvm array align([i] with grid[i][4])
char column[10]; // CHECK: placed 1-byte elements: [1: 0-0 0-1] [10: 0-5 5-10]

int main(int argc, char **argv)
{
    int n = 19 + argc, sizes[] = {1, 0, 12, 7};
    double weights[] = {3, 1, 1, 1, 3, 3};
#pragma dvm template[2 * n] distribute[multblock(4)]
    void *line;
#pragma dvm array align([k] with line[2 * k + 1])
    short odd[n]; // CHECK: placed 2-byte elements: [20: 0-4 4-10 10-14 14-20]
#pragma dvm array align([k] with odd[-k + (n - 1)])
    int *backwards;
    backwards = malloc(n * sizeof(int)); // CHECK: placed 4-byte elements: [20: 16-20 10-16 6-10 0-6]
#pragma dvm redistribute(line[block])
    // CHECK: placed 2-byte elements: [20: 0-5 5-10 10-15 15-20]
    // CHECK: placed 4-byte elements: [20: 15-20 10-15 5-10 0-5]
#pragma dvm redistribute(backwards[genblock(sizes)])
    // CHECK: placed 4-byte elements: [20: 0-1 1-1 1-13 13-20]
#pragma dvm array
    long (*rows)[12];
    rows = malloc(n * sizeof *rows);
#pragma dvm redistribute(rows[][wgtblock(weights, 6)])
    // CHECK: placed 8-byte elements: [20] [12: 0-2 2-8 8-10 10-12]
    sizes[0]++;
#pragma dvm redistribute(backwards[genblock(sizes)])
    // WARNS: formats.c:[[#@LINE-1]]:13: warning: the sizes in 'genblock' are negative, or add up to more than the extent
#pragma dvm realign(backwards[k] with odd[k + 1])
    // WARNS: formats.c:[[#@LINE-1]]:13: warning: the array reaches beyond what it is aligned with
    int halves[] = {10, 10};
#pragma dvm redistribute(backwards[genblock(halves)])
    // WARNS: formats.c:[[#@LINE-1]]:13: warning: 'genblock' has fewer sizes than there are ranks
    free(rows);
    free(backwards);
}
