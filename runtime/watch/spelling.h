/* Accesses in the source's words, for any tool. */
#ifndef HEDDLE_RUNTIME_WATCH_SPELLING_H
#define HEDDLE_RUNTIME_WATCH_SPELLING_H

#include "runtime/watch_abi.h"

#include <inttypes.h>
#include <stdio.h>

/* Writes such as `grid->u[3][4].x`, cut to `size` bytes. */
static inline void spell_access(char *text, size_t size, const HeddleSite *site, const int64_t *subscripts)
{
    size_t length = 0;
    *text = '\0';
    for (const char *at = site->spelling; *at && length < size; at++)
        if (*at == '%' && at[1] != '%')
            length += (size_t)snprintf(text + length, size - length, "%" PRId64, *subscripts++);
        else
            length += (size_t)snprintf(text + length, size - length, "%c", *(at += *at == '%'));
}

#endif
