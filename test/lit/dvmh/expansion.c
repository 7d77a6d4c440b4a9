// Macros may stand for names, lists and clauses, and may be named like keywords.
// RUN: %everywhere %s
// RUN: heddle-cc -fheddle-dvmh -DENDLESS -fsyntax-only -Xclang -verify %s
#include <math.h>
#include <stdio.h>

#define max fmax
#define sum total
#define block 50
#define ROW i
#define INDEX ROW
#define BOTH first, second
#define SHAPE cuda_block(32)
#define NOTHING
#define SPLIT multblock(5)
#define GRID (values)
#define shifted shifted

#pragma dvm array distribute[block]
double values[block + 1];
#pragma dvm array align([INDEX] with GRID[INDEX + 1])
double shifted[block];
#pragma dvm array distribute[SPLIT]
double fifths[block];

int main(void)
{
    double first, second, sum = 0, top = 0;
#pragma dvm parallel([INDEX] on shifted[INDEX]) private(BOTH) SHAPE NOTHING reduction(sum(sum), max(top))
    for (int INDEX = 0; INDEX < block; INDEX++) {
        first = INDEX % 7;
        second = first * first;
        sum += shifted[INDEX] = fifths[INDEX] = GRID[INDEX + 1] = second;
        top = max(top, second);
    }
    printf("%g %g\n", sum, top);
}

#ifdef ENDLESS
#define AGAIN AGAIN
#define MORE MORE, MORE, MORE, MORE
#pragma dvm array AGAIN // expected-error {{expected 'distribute', 'align' or 'shadow'}}
#pragma dvm inherit(MORE) // expected-error {{at most 10000 tokens}}
#endif
