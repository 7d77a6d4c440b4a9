// A program that other compilers take still compiles when its regions stand before declarations.
// RUN: heddle-cc -Xclang -verify -fsyntax-only %s && heddle-cc -fheddle-dvmh -Xclang -verify -fsyntax-only %s
typedef double real;

#pragma spf region // expected-warning {{no effect before a declaration}}
void clear(int n, real *a)
{
#pragma spf region name(one) // expected-warning {{no effect before a declaration}}
    real *end = a + n;
#pragma spf region
    do
        *--end = 0;
    while (end > a);
#pragma spf region
    clear(0, a);
}
