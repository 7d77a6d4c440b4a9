// Which loops -fheddle-dvmh takes, however the program is built and saved.
// RUN: %scratch && heddle-cc -fheddle-dvmh %s -o marked && %threaded ./marked | FileCheck %s --check-prefixes=DVMH,MARKED
// RUN: heddle-cc -fheddle-dvmh=all %s -o all && %threaded ./all | FileCheck %s --check-prefixes=DVMH,ALL
// RUN: heddle-cc -fheddle-dvmh -DREGION %s -o region && %threaded ./region | FileCheck %s --check-prefixes=DVMH,ALL
// RUN: heddle-cc %s -o plain && %threaded ./plain | FileCheck %s --check-prefix=PLAIN
// RUN: heddle-cc -DREGION %s -o spf && %threaded ./spf | FileCheck %s --check-prefix=SPF --implicit-check-not=threads:
// RUN: heddle-cc -fheddle-dvmh -O0 %s -o unoptimized && ./unoptimized | FileCheck %s --check-prefix=DVMH

// The ending implies the option, in a file with a byte order mark and DOS line ends too.
// RUN: { printf '\357\273\277' && sed 's/$/\r/' %s; } > saved.cdv
// RUN: heddle-cc -std=gnu89 -Wall -Wdeclaration-after-statement -Werror -c saved.cdv && heddle-cc saved.o -o saved
// RUN: %threaded ./saved | FileCheck %s --check-prefixes=DVMH,MARKED
// RUN: heddle analyze saved.cdv | FileCheck %s --check-prefix=TABLE
// RUN: heddle-cc -fheddle-dvmh -save-temps %s -o kept && %threaded ./kept | FileCheck %s --check-prefixes=DVMH,MARKED
// RUN: %exits 2 heddle-cc -fheddle-dvmh=some %s | grep "'some'.*marked.*all"
#include <stdio.h>

int order[100], out[100];

int main(void)
{
#pragma dvm array distribute[block]
    int values[100];
    int i;
#ifdef _DVMH
    double start = dvmh_wtime();
    dvmh_barrier();
    printf("%d ranks, %d axes, %d along the second, %d\n", dvmh_get_total_num_procs(), dvmh_get_num_proc_axes(),
           dvmh_get_num_procs(2), dvmh_wtime() >= start);
#endif
#ifdef REGION
#pragma spf region name(start)
#endif
    for (i = 0; i < 100; i++)
        order[i] = i * 7 % 100;
#pragma dvm parallel([i] on values[i])
    for (i = 0; i < 100; i++)
        values[i] = out[order[i]] = i;
    printf("%d %d\n", out[7], values[9]);
    return 0;
}
// DVMH: 1 ranks, 1 axes, 1 along the second, 1
// DVMH-NEXT: {{^}}1 9
// MARKED-NEXT: threads: {{.*}}:37
// MARKED-NOT: threads:
// ALL-DAG: threads: modes.c:34
// ALL-DAG: threads: modes.c:37
// PLAIN-NOT: ranks
// PLAIN: threads: modes.c:34
// SPF: threads: modes.c:34
// TABLE: line 34 sequential - pragma
// TABLE: line 37 parallel threads
// TABLE-NEXT: rests on `parallel([i] on values[i])` at line 36
