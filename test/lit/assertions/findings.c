// RUN: heddle analyze %s | FileCheck %s
// RUN: heddle analyze --json %s | FileCheck %s --check-prefix=JSON
void scatter(int n, double *to, const int *where)
{
    // CHECK: line [[#@LINE+7]] parallel threads
    // CHECK: rests on `independent(to)` at line [[#@LINE+5]]
    // JSON: "assertions": [
    // JSON: "text": "independent(to)",
    // JSON-NEXT: "line": [[#@LINE+2]],
    // JSON-NEXT: "relied_on": true
#pragma heddle independent(to)
    for (int i = 0; i < n; i++)
        to[where[i] * 7 % n] += i;

    // CHECK: line [[#@LINE+6]] parallel
    // CHECK-NOT: rests on
    // JSON: "text": "independent",
    // JSON-NEXT: "line": [[#@LINE+2]],
    // JSON-NEXT: "relied_on": false
#pragma heddle independent
    for (int i = 0; i < n; i++)
        to[i] = i;

    // CHECK: line [[#@LINE+2]] sequential - pragma
#pragma heddle sequential
    for (int i = 0; i < n; i++)
        to[i] = i;
}
