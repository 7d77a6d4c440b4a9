// RUN: %scratch && grep -v -e '^//' -e '^$' %s > loops.c && heddle analyze --json loops.c > old.json
// DEFINE: %{edited} = loops.c > new/loops.c && heddle analyze --baseline old.json new/loops.c 2>&1 > /dev/null
// RUN: mkdir new

// Lines move, a sequential loop with the same head comes first, loops swap, a function is renamed.
// RUN: sed -e '1i\\n\n' -e '/SCALE/i for (int i = 0; i < n; i++) b[i + 1] += b[i];' %{edited} | grep '3 kept, 0 lost, 0 no longer'
// RUN: sed -e '/SCALE/{h;d}' -e '/PREFIX/G' -e 's/clear/wipe/' %{edited} | grep '3 kept, 0 lost, 0 no longer'
// A loop is edited and stays parallel beside a new sequential one, or is deleted.
// RUN: sed -e 's/2 \* b/3 * b/' -e '/SCALE/i for (int i = 0; i < n; i++) c[i + 1] += c[i];' %{edited} | grep '3 kept, 0 lost'
// RUN: sed -e '/SCALE/d' %{edited} | grep '2 kept, 0 lost, 1 no longer'

// One loop is lost while another is gained, and both move.
// RUN: sed -e '1i\\n\n' -e 's/2 \* b\[i\]/a[i - 1] * b[i]/' -e 's/c\[i\] += c\[i - 1\]/c[i] += 1/' loops.c > new/loops.c
// RUN: %exits 1 heddle analyze --baseline old.json new/loops.c | FileCheck %s
// CHECK: new/loops.c:8:5: error: this loop in 'work' is now sequential; the baseline has it as parallel, at line 5
// CHECK-NEXT: note: {{.*}} [dependence]
// CHECK-NEXT: 2 kept, 1 lost

// A compiler's report has no fingerprints, and serves as well.
// RUN: heddle-cc -c loops.c -fheddle-report=report.json
// RUN: %exits 1 heddle analyze --baseline report.json new/loops.c | FileCheck %s

// The loop's text stays, and its callee changes.
// RUN: sed -e 's/return i;/static int n; return n = n * n + i;/' loops.c > new/loops.c
// RUN: %exits 1 heddle analyze --baseline old.json new/loops.c | grep "loops.c:7:5: error: this loop in 'work'"

// RUN: %exits 1 heddle analyze --baseline old.json %inputs/squares.c | grep "none of the baseline's loops"
// RUN: %exits 1 heddle analyze --baseline none.json loops.c | grep "cannot read the baseline 'none.json'"
// RUN: echo '{"schema": 2, "loops": []}' > bad.json && %exits 1 heddle analyze --baseline bad.json loops.c | grep 'schema 1'
// RUN: sed 's/"parallel"/"paralel"/' old.json > bad.json && %exits 1 heddle analyze --baseline bad.json loops.c | grep 'loop 1 of'
double a[100], b[100], c[100];
static int next(int i) { return i; }
void work(int n)
{
    for (int i = 0; i < n; i++) a[i] = 2 * b[i]; /* SCALE */
    for (int i = 1; i < n; i++) c[i] += c[i - 1]; /* PREFIX */
    for (int i = 0; i < n; i++) b[i] = next(i);
}
void clear(void)
{
    for (int i = 0; i < 100; i++) c[i] = 0;
}
