// A run finds the files above the current folder, and its arguments are split as by a shell.
// RUN: %scratch && mkdir build data t=mp && echo 42 > data/in && echo old > out && cd build && export TMPDIR=%t/t=mp
// RUN: HEDDLE_STATS=stats.json heddle try --args "../data/in ../out 'a\b'" --input /dev/null %s | FileCheck %s
// RUN: test -s stats.json && grep old ../out
// CHECK: the written files (1) are the same
// CHECK-NOT: status

// A program's path is never taken for the setting of a variable.
// RUN: %exits 1 heddle check --args 'nowhere out x' %s | grep 'ended with status 1'
// RUN: heddle debug --args "../data/in out 'a\b'" --input /dev/null %s | grep 'No difference in'

// A signal or a closed pipe leaves no scratch files, and the files that were linked stay.
// RUN: for signal in HUP PIPE TERM; do ls -A $TMPDIR | not grep . || exit; \
// RUN:   %exits $((128 + $(kill -l $signal))) env --default-signal \
// RUN:     heddle try --args $(kill -l $signal) --input /dev/null %s || exit; done
// RUN: ls -A $TMPDIR | not grep . && grep 42 ../data/in
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc == 2)
        return kill(getppid(), atoi(argv[1]));
    FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
    return !in || !out || fputc(fgetc(in), out) != '4' || strcmp(argv[3], "a\\b") != 0;
}
