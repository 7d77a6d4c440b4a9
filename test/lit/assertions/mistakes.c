// RUN: %scratch
// RUN: %exits 1 heddle-cc -c %s | FileCheck %s --strict-whitespace --implicit-check-not=error:
// RUN: %exits 1 heddle-cc -O0 -fsyntax-only %s | FileCheck %s
// RUN: %exits 1 heddle analyze %s | FileCheck %s
void mistakes(int n, double *a, double sum)
{
#pragma heddle indepedent
    // CHECK: mistakes.c:[[#@LINE-1]]:16: error: expected 'independent', 'private', 'reduction', 'sequential' or 'region'
    // CHECK-NEXT: | #pragma heddle indepedent
    // CHECK-NEXT: |                ^
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma heddle private(missing)
    // CHECK: mistakes.c:[[#@LINE-1]]:24: error: use of undeclared identifier 'missing'
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma heddle reduction(- : sum)
    // CHECK: mistakes.c:[[#@LINE-1]]:26: error: expected one of the operators
    for (int i = 0; i < n; i++)
        sum -= a[i];
#pragma heddle private(sum) reduction(+ : sum)
    // CHECK: mistakes.c:[[#@LINE-1]]:43: error: 'sum' is named twice
    for (int i = 0; i < n; i++)
        sum += a[i];
#pragma heddle private(sum
    // CHECK: mistakes.c:[[#@LINE-1]]:27: error: expected ',' or ')'
    for (int i = 0; i < n; i++)
        sum = a[i];
#pragma heddle independent
    // CHECK: mistakes.c:[[#@LINE-1]]:9: error: '#pragma heddle' must stand right before a loop
    a[0] = sum;
}

// RUN: printf '#pragma heddle sequential\nvoid outside(void);' > outside.c
// RUN: %exits 1 heddle-cc -c outside.c | grep "outside.c:1:9: error: '#pragma heddle' must stand right before a loop"

// RUN: %exits 2 heddle-cc -fheddle-assume=in-bounds,no-overlapp -c %s | FileCheck %s --strict-whitespace --check-prefix=OPTION
// OPTION: error: unknown assumption 'no-overlapp'
// OPTION-NEXT: {{^}}  -fheddle-assume=in-bounds,no-overlapp
// OPTION-NEXT: {{^}}                            ^
