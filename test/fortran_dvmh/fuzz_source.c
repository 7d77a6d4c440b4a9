/* A libFuzzer target for fortran/, which takes any text in either form. */
#include "fortran/dvmh/dvmh.h"
#include "fortran/references.h"

#include <stdlib.h>
#include <string.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_structure(const FortranSource *source)
{
    EACH (statement, source->statements)
        require(statement->unit && statement->first_line <= statement->last_line &&
                statement->last_line < source->lines.count);
    EACH (loop, source->loops)
        require(loop->end && loop->head->index <= loop->end->index);
    EACH (comment, source->comments)
        EACH (token, comment->tokens)
            require(token.column >= 1 && token.column <= (int)strlen(source->lines.items[token.line].text));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const names[] = {"free.f90", "fixed.f"};
    SCOPED_ARENA *arena = arena_new();
    const char *text = memcpy(arena_allocate(arena, size + 1), bytes, size);
    for (int i = 0; i < COUNT(names); i++) {
        FortranSource *source =
            read_fortran_lines(arena, names[i], text, fortran_form(names[i], (Strings){0}), NULL, NULL);
        read_fortran_statements(arena, source);
        check_structure(source);
        FortranDvmh dvmh = {arena, source, begin_copy(arena, source)};
        read_fortran_directives(&dvmh);
        require(!dvmh.has_errors || dvmh.messages.count);
        EACH (statement, source->statements)
            references_in_expression(arena, read_fortran_symbols(arena, ""), statement->text);
    }
    return 0;
}
