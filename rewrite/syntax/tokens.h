/* A file as tokens and directives, by byte offsets. */
#ifndef HEDDLE_REWRITE_SYNTAX_TOKENS_H
#define HEDDLE_REWRITE_SYNTAX_TOKENS_H

#include "rewrite/edits.h"

typedef struct {
    int begin, end;
} Span;

/* A comment or a token. */
typedef struct {
    int begin, end;
    bool is_comment, is_word;
    bool starts_line;      /* and no backslash joins that line to the one before */
    bool is_skipped;       /* by `#if`; known only with CXTranslationUnit_DetailedPreprocessingRecord */
    const char *directive; /* the words after the `#` that its line starts with, each with a blank after it; or NULL */
} Token;

typedef struct {
    Arena *arena;
    EditedFile *file;
    const char *bytes; /* the file's */
    LIST(Token) tokens;
    LIST(Span) directives; /* from the `#` to the last token that is no comment */
} Text;

Text *read_text(Arena *arena, EditedFile *file, CXTranslationUnit unit, CXFile handle);

/* Where the range is written, which may be in a macro's argument. */
Span span_of_range(CXSourceRange range);

const char *text_between(const Text *text, int begin, int end);

/* The index of the first token that starts at or after `offset`, which is the number of tokens if there is none. */
int token_from(const Text *text, int offset);

/* The nearest token that the compiler sees, starting at or after `offset`, or before it. At the file's ends it is
 * empty. */
Token token_after(const Text *text, int offset);
Token token_before(const Text *text, int offset);

bool token_is(const Text *text, Token token, const char *spelling);

/* The first token in the span with that spelling, in directives and skipped code too, or NULL. */
const Token *find_token(const Text *text, Span span, const char *spelling);

/* The bracket that closes `opening`. */
Token closing_bracket(const Text *text, Token opening);

/* Whether one of `directives` starts with these words, as in "pragma omp ". */
bool is_directive(const Text *text, Span directive, const char *words);

/* Whether an `#if` of any kind encloses the offset. */
bool is_conditional(const Text *text, int offset);

/* The start of a line before the file's first code, after its unconditional `#include`s. */
int offset_after_includes(const Text *text);

#endif
