// RUN: %scratch
// RUN: heddle try --runs 1 --args "same 'two words'" %s | FileCheck %s --check-prefix=SAME
// RUN: for way in output errors status file; do %exits 1 heddle try --runs 1 --args $way %s > $way.txt; done
// RUN: cat output.txt errors.txt status.txt file.txt | FileCheck %s
// RUN: not ls result.txt
// SAME: speed-up
// SAME: are the same
// CHECK: Standard output differs at line 1
// CHECK: Standard error differs at line 1
// CHECK: exit status
// CHECK: result.txt
#include <stdio.h>
#include <string.h>

extern long heddle_work_floor __attribute__((weak));

int main(int argc, char **argv)
{
    int is_parallel = &heddle_work_floor != NULL;
    printf("%d\n", argc + (is_parallel && !strcmp(argv[1], "output")));
    fprintf(stderr, "%d\n", is_parallel && !strcmp(argv[1], "errors"));
    fprintf(fopen("result.txt", "w"), "%d\n", is_parallel && !strcmp(argv[1], "file"));
    return is_parallel && !strcmp(argv[1], "status");
}
