// A directive that cannot be read is an error at the word at fault, and the rest of the file is still checked.
// RUN: heddle-cc -fheddle-dvmh -fsyntax-only -ferror-limit=0 -Xclang -verify %s
// RUN: heddle-cc -O0 -fheddle-dvmh -fsyntax-only -ferror-limit=0 -Xclang -verify %s
// RUN: %exits 1 heddle-cc -fheddle-dvmh -ferror-limit=0 -c %s -o %t.o | FileCheck %s --strict-whitespace
#pragma dvm array distribute[blok] // expected-error {{expected 'block', 'genblock', 'wgtblock', 'multblock' or '*'}}
// CHECK: syntax.c:[[#@LINE-1]]:30: error:
// CHECK-NEXT: | #pragma dvm array distribute[blok]
// CHECK-NEXT: |                              ^
double misspelt[8];
#pragma dvm array distribute[block][block]
double a[8][8];
#pragma dvm array align([i] with a[1 + i][]) // expected-error {{must have the form 'a * i + b'}}
double reordered[4];
#pragma dvm array align([i] with a[i][i]) // expected-error {{'i' stands in two subscripts}}
double diagonal[8];
#pragma dvm array align([i][i] with a[i][]) // expected-error {{'i' names two dimensions}}
double twice[8][8];
#pragma dvm array distribute[indirect(map)] // expected-error {{'indirect' is valid DVMH, but Heddle does not support it}}
double mapped[8];
#pragma dvm template distribute[block] // expected-error {{expected '['}}
void *shapeless;

void statements(int n, double s)
{
#pragma dvm // expected-error {{expected a directive (array, template,}}
#pragma dvm paralel(1) // expected-error {{expected a directive}}
#pragma dvm parallel // expected-error {{expected '('}}
#pragma dvm parallel([i] at a[i][]) // expected-error {{expected 'on' or ')'}}
#pragma dvm parallel([] on a[][]) // expected-error {{expected the counter of a loop}}
#pragma dvm parallel(1) shared(s) // expected-error {{expected a clause (private, reduction,}}
#pragma dvm parallel(1) reduction(mean(s)) // expected-error {{expected a reduction (sum, product,}}
#pragma dvm parallel(1) reduction(maxloc(s)) // expected-error {{expected ','}}
#pragma dvm parallel(1) private(s // expected-error {{expected ')'}}
#pragma dvm parallel(1) private(s), // expected-error {{expected a clause}}
#pragma dvm parallel(1) tie(a[i][]) // expected-error {{'tie' needs named counters}}
#pragma dvm parallel([i]) tie(a[i][j]) // expected-error {{'j' is not a counter that the directive names}}
#pragma dvm parallel([i]) stage(2) // expected-error {{'stage' needs a loop that runs 'on' an array}}
#pragma dvm parallel(1) cuda_block(8) cuda_block(8) // expected-error {{'cuda_block' stands twice}}
#pragma dvm parallel(1) cuda_block(1, 2, 3, 4) // expected-error {{expected ')'}}
#pragma dvm parallel(1) across(a) // expected-error {{expected '['}}
#pragma dvm region targets(GPU) // expected-error {{expected 'HOST' or 'CUDA'}}
#pragma dvm get_actual(a[n++][0]) // expected-error {{'++' cannot stand in a directive}}
#pragma dvm get_actual(a[(n][0]) // expected-error {{expected ')'}}
#pragma dvm actual() // expected-error {{expected a name}}
#pragma dvm endinterval 3 // expected-error {{expected the end of the directive}}
#pragma dvm array_copy // expected-error {{'array_copy' is valid DVMH, but Heddle does not support it}}
#pragma dvm shadow_add(a) // expected-error {{'shadow_add' is valid DVMH, but}}
#pragma dvm localize(a) // expected-error {{'localize' is valid DVMH, but}}
#pragma spf regoin // expected-error {{expected 'region', 'transform',}}
#pragma spf assert nomacro // expected-warning {{'#pragma spf assert' has no effect in Heddle}}
#pragma spf transform inline
    a[0][0] = s;
}

#define DVM(directive)
DVM(PROCESSORS) void *processors[4]; // expected-error {{'PROCESSORS' belongs to task arrays, which Heddle does not support yet}}
DVM(DISTRIBUTE [BLOCK][BLOK]) double old[8][8]; // expected-error {{expected 'BLOCK',}}
// CHECK: syntax.c:[[#@LINE-1]]:24: error: expected 'BLOCK'
// CHECK-NEXT: | DVM(DISTRIBUTE [BLOCK][BLOK])
// CHECK-NEXT: |                        ^
void old_statements(void)
{
    DVM(TASK_REGION tasks) {} // expected-error {{'TASK_REGION' belongs to task arrays}}
    DVM(REDISTRIBUTE a[][BLOCK] ONTO tasks[0]); // expected-error {{'ONTO' belongs to task arrays}}
    DVM(PARALLEL [i] ON a[i][]; SHADOW a); // expected-error {{expected a clause (REDUCTION,}}
    DVM(DEBUG 1 -d0) {} // expected-warning {{'DEBUG' has no effect}}
}
