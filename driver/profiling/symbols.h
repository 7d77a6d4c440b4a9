/* Where in the source the addresses of an executable are. */
#ifndef HEDDLE_DRIVER_PROFILING_SYMBOLS_H
#define HEDDLE_DRIVER_PROFILING_SYMBOLS_H

#include "toolchain/system/json_file.h"

typedef struct {
    const char *file, *function;
    int line, column;
} Place;

typedef LIST(Place) Places;

typedef struct {
    Arena *arena;
    json_object *answers; /* by address */
} Symbols;

/* Looks all the addresses up at once. Ends the process if the executable cannot be read. */
Symbols look_up_addresses(Arena *arena, const char *executable, JsonList addresses);

/* The place of one of those addresses, and then those of the calls that were inlined to it. */
Places places_at(const Symbols *symbols, json_object *address);

#endif
