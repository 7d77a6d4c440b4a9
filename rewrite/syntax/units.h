/* Sources as libclang reads them. */
#ifndef HEDDLE_REWRITE_SYNTAX_UNITS_H
#define HEDDLE_REWRITE_SYNTAX_UNITS_H

#include "toolchain/project/sources.h"

#include <clang-c/Index.h>

/* Parses the source with the macros that its findings are made with, or ends the process. `options` are libclang's. The
 * unit lasts as long as the arena. */
CXTranslationUnit parse_source(Arena *arena, const Source *source, unsigned options);

/* The same, but NULL for what is not C or C++. */
CXTranslationUnit parse_if_possible(Arena *arena, const Source *source, unsigned options);

/* The unit's first error, with its position; or NULL. */
const char *first_error_in(Arena *arena, CXTranslationUnit unit);

/* Copies the string and releases it. */
const char *text_from_clang(Arena *arena, CXString string);

/* Where debug information and the findings have a cursor. */
typedef struct {
    const char *file;
    int line, column;
} Place;

Place presumed_place(Arena *arena, CXCursor cursor);

bool is_function_kind(enum CXCursorKind kind);
bool is_loop_kind(enum CXCursorKind kind);

#endif
