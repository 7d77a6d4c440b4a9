#include "rewrite/edits.h"

#include <string.h>

enum { WIDEST_STEP = 8 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

EditedFile *edited_file(Arena *arena, EditedFiles *files, CXTranslationUnit unit, CXFile file)
{
    CXString name = clang_getFileName(file);
    const char *path = real_path(arena, arena_format(arena, "%s", clang_getCString(name)));
    clang_disposeString(name);
    EACH (known, *files)
        if (strcmp(known->path, path) == 0)
            return known;
    size_t size = 0;
    const char *bytes = clang_getFileContents(unit, file, &size);
    char *copy = arena_allocate(arena, size + 1);
    if (bytes)
        memcpy(copy, bytes, size);
    EditedFile *added = NEW(arena, EditedFile);
    *added = (EditedFile){path, {copy, size}};
    PUSH(arena, *files, added);
    return added;
}

typedef struct {
    Arena *arena;
    EditedFiles *files;
    CXTranslationUnit unit;
} Inclusions;

static void add_inclusion(CXFile file, CXSourceLocation *includers, unsigned depth, CXClientData data)
{
    (void)includers;
    const Inclusions *all = data;
    if (!depth || !clang_Location_isInSystemHeader(clang_getLocationForOffset(all->unit, file, 0)))
        edited_file(all->arena, all->files, all->unit, file)->is_source |= !depth;
}

void add_files_of_unit(Arena *arena, EditedFiles *files, CXTranslationUnit unit)
{
    clang_getInclusions(unit, add_inclusion, &(Inclusions){arena, files, unit});
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

size_t line_start(const EditedFile *file, size_t offset)
{
    const char *bytes = file->original.bytes;
    size_t first = strncmp(bytes, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark);
    while (offset > first && !ends_line(bytes[offset - 1]))
        offset--;
    return offset;
}

size_t next_line_start(const EditedFile *file, size_t offset)
{
    const char *bytes = file->original.bytes;
    while (offset < file->original.size && !ends_line(bytes[offset]))
        offset++;
    return offset + (offset < file->original.size) + (strncmp(bytes + offset, "\r\n", 2) == 0);
}

/* That of the line at `offset`, or of the line before if the file ends first. */
static const char *line_end_at(const EditedFile *file, size_t offset)
{
    const char *bytes = file->original.bytes;
    size_t after = next_line_start(file, offset);
    while (after && !ends_line(bytes[after - 1]))
        after--;
    if (after && bytes[after - 1] == '\r')
        return "\r";
    return after > 1 && bytes[after - 2] == '\r' ? "\r\n" : "\n";
}

static const char *with_line_ends(Arena *arena, const char *text, const char *line_end)
{
    char *converted = arena_allocate(arena, 2 * strlen(text) + 1), *next = converted;
    for (const char *at = text; *at; at++)
        if (*at == '\n' && (at == text || at[-1] != '\r'))
            next = stpcpy(next, line_end);
        else
            *next++ = *at;
    return converted;
}

bool add_edit(Arena *arena, EditedFile *file, size_t begin, size_t end, const char *text)
{
    int place = 0;
    EACH (other, file->edits) {
        if (other.begin < end && begin < other.end)
            return false;
        place += other.end <= begin;
    }
    Edit edit = {begin, end, with_line_ends(arena, text, line_end_at(file, begin))};
    PUSH(arena, file->edits, edit);
    Edit *slot = &file->edits.items[place];
    memmove(slot + 1, slot, sizeof edit * (size_t)(file->edits.count - 1 - place));
    *slot = edit;
    return true;
}

Contents edited_contents(Arena *arena, const EditedFile *file)
{
    size_t size = file->original.size, copied = 0;
    EACH (edit, file->edits)
        size += strlen(edit.text) - (edit.end - edit.begin);
    char *bytes = arena_allocate(arena, size + 1), *next = bytes;
    EACH (edit, file->edits) {
        next = stpcpy(mempcpy(next, file->original.bytes + copied, edit.begin - copied), edit.text);
        copied = edit.end;
    }
    memcpy(next, file->original.bytes + copied, file->original.size - copied);
    return (Contents){bytes, size};
}

const char *indentation_at(Arena *arena, const EditedFile *file, size_t offset)
{
    const char *line = file->original.bytes + line_start(file, offset);
    return arena_format(arena, "%.*s", (int)strspn(line, " \t"), line);
}

const char *indentation_step(Arena *arena, const EditedFile *file)
{
    const char *bytes = file->original.bytes;
    int tabs = 0, votes[WIDEST_STEP + 1] = {0}, width = 4;
    for (size_t line = 0, next; (next = next_line_start(file, line)) < file->original.size; line = next) {
        size_t own = strspn(bytes + line, " \t"), inner = strspn(bytes + next, " \t");
        if (inner <= own || inner - own > WIDEST_STEP || !memchr(bytes + line, '{', next - line))
            continue;
        if (bytes[next + inner - 1] == '\t')
            tabs++;
        else if (++votes[inner - own] > votes[width])
            width = (int)(inner - own);
    }
    return tabs > votes[width] ? "\t" : arena_format(arena, "%*s", width, "");
}
