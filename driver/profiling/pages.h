/* A profile's `pages`. */
#ifndef HEDDLE_DRIVER_PROFILING_PAGES_H
#define HEDDLE_DRIVER_PROFILING_PAGES_H

#include "toolchain/system/json_file.h"

/* Adds them, the costliest first, if one of a recording's ranks has borrowed any. */
void store_pages(Arena *arena, JsonList ranks, json_object *findings, const char *executable, json_object *profile);

void print_pages(Arena *arena, json_object *profile);

#endif
