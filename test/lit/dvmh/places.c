// A directive must stand where it means something, and a parallel nest must be tight and rectangular.
// RUN: heddle-cc -fheddle-dvmh -fsyntax-only -ferror-limit=0 -Xclang -verify %s
// RUN: heddle-cc -O0 -fheddle-dvmh -fsyntax-only -ferror-limit=0 -Xclang -verify %s
// RUN: %exits 1 heddle-cc -fheddle-dvmh -ferror-limit=0 -c %s -o %t.o | FileCheck %s --strict-whitespace
double a[8][8];
#pragma dvm actual(a) // expected-error {{must stand among the statements of a function}}
#pragma dvm inherit(p) // expected-error {{must stand right before a function}}
double *p;
struct Grid {
#pragma dvm array distribute[block] // expected-error {{cannot stand before a member}}
    double cells[8];
};
#pragma dvm array distribute[block] // expected-error {{must stand right before the declaration of a variable}}
void nests(int n)
{
    int i, j;
#pragma dvm parallel(2)
    for (i = 0; i < n; i++) {
        a[i][0] = 0; // expected-error {{the nest is not tight}}
        // CHECK: places.c:[[#@LINE-1]]:9: error: the nest is not tight
        // CHECK-NEXT: |         a[i][0] = 0;
        // CHECK-NEXT: |         ^
        for (j = 0; j < n; j++) {}
    }
#pragma dvm parallel(2)
    for (i = 0; i < n; i++)
        for (j = 0; j <= i; j++) {} // expected-error {{the nest is not rectangular}}
        // CHECK: places.c:[[#@LINE-1]]:26: error: the nest is not rectangular
        // CHECK-NEXT: |         for (j = 0; j <= i; j++)
        // CHECK-NEXT: |                          ^
#pragma dvm parallel([j][i]) // expected-error {{the counter of loop 1 of the nest is 'i', not 'j'}}
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {}
#pragma dvm parallel(n) // expected-error {{the depth of a nest must be a constant}}
    for (i = 0; i < n; i++) {}
#pragma dvm parallel(1)
    for (double x = 0; x < n; x++) {} // expected-error {{must have an integer counter}}
#pragma dvm parallel(1)
    for (i = 0; i != n; i++) {} // expected-error {{must compare its counter with a bound}}
#pragma dvm parallel(1)
    for (i = 1; i < n; i *= 2) {} // expected-error {{must step its counter}}
#pragma dvm parallel(1) // expected-error {{must stand right before a 'for' loop}}
    while (i < n) i++;
#pragma dvm parallel(1)
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++)
            if (a[i][j]) break;
        if (a[i][0]) continue;
        if (a[i][1]) break; // expected-error {{'break' cannot leave a parallel loop}}
        if (a[i][2]) return; // expected-error {{'return' cannot leave a parallel loop}}
        if (a[i][3]) goto end; // expected-error {{'goto' cannot leave a parallel loop}}
        i++; // expected-error {{cannot change its counter 'i'}}
#pragma dvm parallel(1) // expected-error {{cannot stand inside a parallel loop}}
        for (j = 0; j < n; j++) {}
    }
end:;
}

void regions(int n)
{
#pragma dvm region // expected-error {{must stand right before a block in braces}}
    a[0][0] = 1;
#pragma dvm region
    {
        int own; // expected-error {{a region cannot have declarations}}
#pragma dvm region // expected-error {{cannot stand inside a region}}
        {}
#pragma dvm get_actual(a) // expected-error {{only in a 'host_section'}}
#pragma dvm host_section
        {
#pragma dvm get_actual(a)
#pragma dvm parallel(1) // expected-error {{cannot stand inside a host section}}
            for (int i = 0; i < n; i++) {}
        }
        return; // expected-error {{'return' cannot leave a region}}
    }
#pragma dvm host_section // expected-error {{must stand directly inside a region}}
    {}
    if (n)
#pragma dvm get_actual(a) // expected-error {{is a statement of its own}}
        a[0][0]++;
#pragma dvm endinterval // expected-error {{has no 'interval' in its block}}
#pragma dvm interval 1 // expected-error {{has no 'endinterval' in its block}}
}
