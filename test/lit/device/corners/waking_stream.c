// Writing to a stream may wake another thread, which then reads the data.
// RUN: clang -O1 -w -pthread %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -w -pthread %s -lm -o %t && %offloaded %t > %t.out
// RUN: grep '[1-9][0-9]* on the device' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
#include <pthread.h>
#include <unistd.h>
double a[1000]; FILE *in,*out,*in2,*out2;
static void*rd(void*x){ fgetc(in); printf("%g\n",a[5]); fputc(1,out2);fflush(out2); return 0;}
int main(int argc,char**v){int p[2],q[2];pipe(p);pipe(q);in=fdopen(p[0],"r");out=fdopen(p[1],"w");in2=fdopen(q[0],"r");out2=fdopen(q[1],"w");pthread_t t;pthread_create(&t,0,rd,0);
for(int i=0;i<1000;i++)a[i]=i+argc; fputc(1,out);fflush(out); fgetc(in2); pthread_join(t,0);}
