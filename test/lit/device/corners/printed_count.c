// The conversion %n writes.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -w %s -lm -o %t && %offloaded %t > %t.out
// RUN: grep '[1-9][0-9]* on the device' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <string.h>
int key[1000], c[1000];
int main(int argc, char **argv) {
    for (int i = 0; i < 1000; i++) key[i] = i + argc;
    printf("abc%n\n", &key[3]);
    for (int i = 0; i < 1000; i++) c[i] = 2 * key[i];
    printf("%d\n", c[3] / 2);
}
