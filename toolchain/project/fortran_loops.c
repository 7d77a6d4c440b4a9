#include "toolchain/project/fortran_loops.h"

#include "support/hash.h"
#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"

#include <string.h>

static const char *line_key(Arena *arena, const char *file, int line)
{
    return arena_format(arena, "%s:%d", real_path(arena, file), line);
}

static json_object *entries_by_line(Arena *arena, JsonList documents)
{
    json_object *all = json_map(arena);
    EACH (document, documents) {
        JsonList entries = list_at(arena, document, "loops");
        EACH (entry, entries)
            append_at(all, line_key(arena, text_at(entry, "file"), number_at(entry, "line")), json_object_get(entry));
    }
    return all;
}

static uint32_t hash_of_statements(const FortranSource *source, int first, int last)
{
    uint64_t hash = HASH_START;
    for (int i = first; i <= last; i++)
        hash = hash_bytes(hash, source->statements.items[i]->text, strlen(source->statements.items[i]->text));
    return (uint32_t)hash;
}

static WrittenLoop loop_at(Arena *arena, const FortranSource *source, const FortranStatement *head)
{
    const FortranStatement *end = head->kind == FORTRAN_DO && head->loop->end ? head->loop->end : head;
    const FortranLine *line = &source->lines.items[head->first_line];
    const char *fingerprint = arena_format(arena, "%08x-%08x", hash_of_statements(source, head->index, head->index),
                                           hash_of_statements(source, head->index, end->index));
    return (WrittenLoop){
        line->file, fingerprint, line->number, head->column, source->lines.items[end->last_line].number, head};
}

/* Several statements may share a line. */
static bool holds_column(const FortranSource *source, const FortranStatement *statement, int line, int column)
{
    const FortranStatement *next =
        statement->index + 1 < source->statements.count ? source->statements.items[statement->index + 1] : NULL;
    return (line != statement->first_line || statement->starts_line || column >= statement->column) &&
           !(next && next->first_line == line && column >= next->column);
}

WrittenLoops fortran_loops(Arena *arena, const FortranSource *source, JsonList documents)
{
    json_object *by_line = entries_by_line(arena, documents);
    WrittenLoops loops = {0};
    EACH (statement, source->statements) {
        int known = loops.count;
        for (int i = statement->first_line; i <= statement->last_line; i++) {
            const FortranLine *line = &source->lines.items[i];
            JsonList entries = list_at(arena, by_line, line_key(arena, line->file, line->number));
            EACH (entry, entries) {
                if (!holds_column(source, statement, i, number_at(entry, "column")))
                    continue;
                PUSH(arena, loops, loop_at(arena, source, statement));
                LAST(loops).line = line->number;
                LAST(loops).column = number_at(entry, "column");
            }
        }
        if (loops.count == known && statement->kind == FORTRAN_DO)
            PUSH(arena, loops, loop_at(arena, source, statement));
    }
    return loops;
}
