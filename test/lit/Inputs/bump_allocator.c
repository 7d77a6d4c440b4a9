#include <string.h>
#include <stddef.h>
static _Alignas(64) char pool[1<<28]; static size_t used;
void *malloc(size_t n){ size_t at=__atomic_fetch_add(&used,(n+31)/16*16,0); *(size_t*)(pool+at+8)=n; return pool+at+16; }
void free(void*p){}
void *calloc(size_t a,size_t b){return malloc(a*b);}
void *realloc(void*p,size_t n){void*q=malloc(n); if(p){size_t o=((size_t*)p)[-1]; memcpy(q,p,o<n?o:n);} return q;}
