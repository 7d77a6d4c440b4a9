/* The tokens of a source file, with the colours that a listing gives them. */
#ifndef HEDDLE_DRIVER_REPORTS_COLOURING_H
#define HEDDLE_DRIVER_REPORTS_COLOURING_H

#include "driver/reports/source_texts.h"

typedef struct {
    size_t start, end;
    const char *style; /* a class of the style sheet, or NULL */
} StyledToken;

typedef LIST(StyledToken) StyledTokens;

/* In order, comments included. */
StyledTokens styled_tokens(Arena *arena, const SourceText *text);

#endif
