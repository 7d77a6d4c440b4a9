// A focus leaves out the nests that lie outside its lines and have a known digest, and shares deal out the rest.
// RUN: %scratch && build() { clang -O2 -g -fdebug-compilation-dir=/ -Xclang -disable-llvm-passes -emit-llvm -c %s -o a.bc "$@"; }
// RUN: find() { opt -load-pass-plugin %plugin -passes='print<heddle>' -disable-output a.bc -heddle=focus=$1:%s; }
// RUN: named() { sed -n 's/.*"function": "\(.*\)",/\1/p' | sort | xargs; }
// RUN: build -DBACK=0 && known=$(find 0/1:0-0: | sed -n 's/.*"digests": "\(.*\)".*/\1/p' | paste -sd,)
// RUN: test "$(find 0/1:0-0:$known | named)" = ''
// RUN: test "$(find 0/1:%(line+8)-%(line+8):$known | named)" = 'fill'
// RUN: test "$({ find 0/2:1-99: && find 1/2:1-99:; } | named)" = 'fill shift'
// RUN: build -DBACK=1 && test "$(find 0/1:0-0:$known | named)" = 'shift'

double x[999];
void fill(void)
{
    for (int i = 0; i < 999; i++)
        x[i] = i;
}

static double before(int i)
{
    return x[i - BACK];
}

void shift(void)
{
    for (int i = 1; i < 999; i++)
        x[i] = before(i);
}
