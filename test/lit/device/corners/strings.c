// A string is fetched up to its end, and leaves the span open.
// RUN: clang -O1 %s -o %t.0 && %t.0 > %t.expected
// RUN: %simulated %s -o %t && %offloaded %t > %t.out && grep -v counted: %t.out | diff - %t.expected
// RUN: grep -E '0 bytes in, [0-9]{3,4} out' %t.out
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    char *text = malloc(100000);
    for (int i = 0; i < 100000; i++)
        text[i] = i % 1000 == 999 ? 0 : 'a' + i * argc % 23;
    printf("%s %s\n", text + 5300, argv[0] ? "" : argv[0]);
    puts(text + 99990);
}
