// A function with computed jumps cannot be copied, so the span ends before it.
// RUN: clang -O1 -w %s -lm -o %t.0 && %t.0 > %t.expected
// RUN: %simulated -w %s -lm -o %t && %offloaded %t > %t.out
// RUN: grep '[1-9][0-9]* on the device' %t.out && grep -v counted: %t.out | diff - %t.expected
#include <stdio.h>
double a[1000];
__attribute__((noinline)) static double run(const char*code){ static void *ops[]={&&add,&&mul,&&end}; double s=1; int k=0; goto *ops[*code++];
add: s+=a[k++]; goto *ops[*code++];
mul: s*=a[k++]; goto *ops[*code++];
end: return s; }
int main(int argc,char**argv){ for(int i=0;i<1000;i++)a[i]=i+argc; char code[]={0,1,0,argc,2}; printf("%g\n",run(code)); }
