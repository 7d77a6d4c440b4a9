// A rewrite is named only if the loop is parallel after it.
// RUN: %scratch && cp %s 'my loops.c'
// RUN: heddle rewrite --suggest 'my loops.c' -- -DN=1000 | FileCheck %s --implicit-check-not=.c:
#include <stdio.h>

static double u[N], v[N], w[N];

void smooth(int n, int m)
{
    double last = 0;
    // CHECK: my loops.c:[[@LINE+2]]:5: Use the counter to compute `last`
    // CHECK-NEXT: heddle rewrite --do substitute-induction --at 'my loops.c:[[@LINE+1]]:5' --diff 'my loops.c' -- -DN=1000
    for (int i = 0; i < n; i++) {
        u[i] = v[i] - last;
        last = v[i];
    }
    // CHECK: my loops.c:[[@LINE+2]]:5: Move the statements
    // CHECK-NEXT: --do distribute --at 'my loops.c:
    for (int i = 1; i < n; i++) {
        u[i] += u[i - 1];
        w[i] = u[i] * 2;
    }
    // Both rewrites are legal here, and neither helps.
    int k = 1;
    while (k < n) {
        v[k] += v[k - 1];
        k++;
    }
    for (int i = 1; i < m; i++) {
        u[i] += u[i - 1];
        w[i] += w[i - 1];
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        v[i] = i % 7;
    smooth(N, N / 2);
    printf("%g %g %g\n", u[N - 1], v[N - 1], w[N / 3]);
}

// The advice and the findings have the same.
// RUN: heddle analyze --json 'my loops.c' -- -DN=1000 > findings.json
// RUN: FileCheck %s --check-prefix=ADVICE --implicit-check-not='heddle rewrite' < findings.json
// ADVICE: "advice": "{{.*}}`heddle rewrite --do substitute-induction {{.*}}` will use the counter to compute `last`"
// ADVICE: "command": "heddle rewrite --do substitute-induction
// ADVICE: "advice": "{{.*}}`heddle rewrite --do distribute
// ADVICE: "command": "heddle rewrite --do distribute

// The command runs as it is printed, and afterwards the loop runs on threads.
// RUN: heddle-cc -O2 -DN=1000 'my loops.c' -o before && %threaded ./before > before.txt && not grep 'loops.c:1[34]' before.txt
// RUN: heddle rewrite --suggest --at 'my loops.c:14' 'my loops.c' -- -DN=1000 | tail -n +2 | sh | patch -p1
// RUN: heddle-cc -O2 -DN=1000 'my loops.c' -o after && %threaded ./after > after.txt && grep 'loops.c:14' after.txt
// RUN: diff <(head -1 before.txt) <(head -1 after.txt)

// An editor's unsaved text has other offsets than the file.
// RUN: { echo; cat %s; } > unsaved.txt
// RUN: echo '{"version": 0, "use-external-names": false, "roots": [{"type": "file", "name": "'$PWD'/my loops.c", "external-contents": "'$PWD'/unsaved.txt"}]}' > overlay.json
// RUN: heddle rewrite --suggest --json --at 'my loops.c:20' 'my loops.c' -- -DN=1000 -ivfsoverlay overlay.json > unsaved.json
// RUN: FileCheck %s --check-prefix=JSON -D#END=$(head -21 unsaved.txt | wc -c) < unsaved.json
// JSON: "rewrite": "distribute",
// JSON: "line": 20,
// JSON: "end": [[#END+8]],
