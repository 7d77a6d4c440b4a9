// What a directive names must exist, and have the right rank and type.
// RUN: heddle-cc -fheddle-dvmh -fsyntax-only -ferror-limit=0 -Xclang -verify %s
// RUN: heddle-cc -O0 -fheddle-dvmh -fsyntax-only -ferror-limit=0 -Xclang -verify %s
// RUN: %exits 1 heddle-cc -fheddle-dvmh -ferror-limit=0 -c %s -o %t.o | FileCheck %s --strict-whitespace
void *calloc(unsigned long, unsigned long);
#pragma dvm array distribute[block][block]
double a[8][8];
double plain[8];
#pragma dvm array distribute[block]
double low_rank[8][8]; // expected-error {{'low_rank' has 2 dimensions, but the directive gives 1}}
#pragma dvm array distribute[block]
double scalar; // expected-error {{'scalar' is not an array}}
#pragma dvm array distribute[block]
double filled[2] = {1, 2}; // expected-error {{cannot have an initializer}}
#pragma dvm array align([i] with plain[i]) // expected-error {{'plain' is not a distributed array or a template}}
double beside_plain[8];
#pragma dvm array align([i] with a[i]) // expected-error {{'a' has 2 dimensions, but the directive gives 1}}
double beside_row[8];
#pragma dvm array distribute[block] shadow[-1:1] // expected-error {{the width of a shadow must be at least 0}}
double narrow[8];
#pragma dvm array distribute[multblock(0)] // expected-error {{the multiple must be at least 1}}
double in_zeros[8];
#pragma dvm array distribute[genblock(plain)] // expected-error {{'plain' must be an array of integer sizes}}
double by_reals[8];
#pragma dvm array distribute[block][]
double **table; // expected-warning {{the type of 'table' does not tell its extents}}
#pragma dvm array distribute[block] // expected-error {{must stand right before the declaration of a variable}}
typedef double Row[8];
#pragma dvm template[8] distribute[block]
int *typed; // expected-error {{names a template, and so must be a 'void *'}}
#pragma dvm inherit(q) // expected-error {{'q' is not a parameter of the function}}
void prototype(double *p);

#pragma dvm inherit(n) // expected-error {{'n' is not an array}}
void clauses(int n, double s, double *p)
{
    double variable[n];
    int at[2];
#pragma dvm parallel([i] on b[i]) // expected-error {{use of undeclared identifier 'b'}}
    // CHECK: names.c:[[#@LINE-1]]:29: error: use of undeclared identifier 'b'
    // CHECK-NEXT: | #pragma dvm parallel([i] on b[i])
    // CHECK-NEXT: |                             ^
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel([i] on a[i]) // expected-error {{'a' has 2 dimensions, but the directive gives 1}}
    // CHECK: names.c:[[#@LINE-1]]:29: error: 'a' has 2 dimensions
    // CHECK-NEXT: | #pragma dvm parallel([i] on a[i])
    // CHECK-NEXT: |                             ^
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel([i] on p[i]) // expected-error {{name it in an 'inherit' before the function}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel([i] on a[i + s][]) // expected-error {{'+s' is not an integer}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) private(variable) // expected-error {{has a variable size}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) private(a) // expected-error {{is distributed, and so cannot be private}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) private(clauses) // expected-error {{'clauses' is not a variable}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) private(s) reduction(sum(s)) // expected-error {{'s' is named twice}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) reduction(xor(s)) // expected-error {{'s' must be an integer for this reduction}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) reduction(sum(p)) // expected-error {{'p' is a pointer}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) reduction(maxloc(s, at, 3)) // expected-error {{'at' does not have 3 elements}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) reduction(maxloc(s, at)) private(at) // expected-error {{'at' is named twice}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) reduction(sum(n)) // expected-error {{'n' is a counter of the nest}}
    for (n = 0; n < (int)(sizeof at / sizeof at[n]); n++) {}
#pragma dvm parallel(1) shadow_renew(a[1:1]) // expected-error {{'a' has 2 dimensions}}
    for (int i = 0; i < n; i++) {}
#pragma dvm parallel(1) cuda_block(64, 32) // expected-error {{a block may have at most 1024 threads}}
    for (int i = 0; i < n; i++) {}
#pragma dvm region out(a) local(a) // expected-error {{cannot be both 'out' and 'local'}}
    {}
#pragma dvm get_actual(a[0:3]) // expected-error {{'a' has 2 dimensions}}
#pragma dvm redistribute(plain[block]) // expected-error {{'plain' is not a distributed array}}
#pragma dvm realign(a[i][j] with a[j][i]) // expected-error {{cannot be aligned with itself}}
#pragma dvm array distribute[block]
    double *heap;
    heap = (double *)calloc(n, sizeof(double)); // expected-error {{its memory must come from 'malloc'}}
    void *raw = __builtin_alloca(n), *allocate(int);
    heap = raw; // expected-warning {{'heap' is not assigned straight from 'malloc'}}
    heap = allocate(n); // expected-warning {{'heap' is not assigned straight from 'malloc'}}
    heap = p;
#pragma dvm redistribute(heap[wgtblock(plain, 9)]) // expected-error {{'plain' does not have 9 elements}}
}

#define DVM(directive)
void groups(double s)
{
    DVM(SHADOW_GROUP) void *edges;
    DVM(REDUCTION_WAIT edges); // expected-error {{'edges' is not declared with 'DVM(REDUCTION_GROUP)'}}
    DVM(SHADOW_START borders); // expected-error {{use of undeclared identifier 'borders'}}
}
