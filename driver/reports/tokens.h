/* The tokens of a source file, for colouring it. */
#ifndef HEDDLE_DRIVER_REPORTS_TOKENS_H
#define HEDDLE_DRIVER_REPORTS_TOKENS_H

#include "driver/reports/source_texts.h"

typedef struct {
    size_t start, end;
    const char *style; /* a class of the style sheet, or NULL */
} Token;

typedef LIST(Token) Tokens;

/* In order, comments included. */
Tokens styled_tokens(Arena *arena, const SourceText *text);

#endif
