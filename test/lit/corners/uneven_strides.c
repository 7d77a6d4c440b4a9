// An outer loop tests a pointer that an inner loop moves by steps that vary.
// RUN: heddle analyze %s | FileCheck %s
#include <string.h>
int count_names(const char *at, const char *end)
{
    int names = 0;
    // CHECK: line [[@LINE+1]] sequential
    for (; at < end; at++) {
        // CHECK: line [[@LINE+1]] sequential
        while (*at == ' ')
            at += strlen(at);
        names++;
    }
    return names;
}
