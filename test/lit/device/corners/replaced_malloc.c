// An allocator that replaces only the four usual functions cannot say how long a block is.
// RUN: clang -O1 -w -c %inputs/bump_allocator.c -o %t.o && %simulated -w %s %t.o -o %t && %offloaded %t | FileCheck %s
// CHECK: {{^6$}}
// CHECK: 1 on the device
#include <stdio.h>
#include <stdlib.h>
int main(int argc,char**v){int n=1000*argc; double*a=malloc(n*8); for(int i=0;i<n;i++)a[i]=i+1; a=realloc(a,n*16); printf("%g\n",a[5]);}
