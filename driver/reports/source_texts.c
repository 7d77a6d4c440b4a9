#include "driver/reports/source_texts.h"

#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LAST_CHARACTER = 0x10ffff };

static void read_lines(Arena *arena, SourceText *text)
{
    /* `#line` may name anything, such as a pipe. */
    struct stat status;
    if (stat(text->name, &status) == 0 && S_ISREG(status.st_mode))
        text->contents = read_file(arena, text->name);
    const char *bytes = text->contents.bytes;
    for (size_t start = 0, end = 0; bytes && start < text->contents.size; start = end) {
        while (end < text->contents.size && bytes[end] != '\n' && bytes[end] != '\r')
            end++;
        PUSH(arena, text->lines, (Contents){bytes + start, end - start});
        end += bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 1;
    }
}

const SourceText *source_text(SourceTexts *texts, const char *name)
{
    Arena *arena = texts->arena;
    texts->indices = texts->indices ? texts->indices : json_map(arena);
    if (json_object_object_get(texts->indices, name))
        return texts->all.items[number_at(texts->indices, name)];
    const char *real = real_path(arena, name);
    if (!json_object_object_get(texts->indices, real)) {
        SourceText *text = NEW(arena, SourceText);
        *text = (SourceText){name, real, texts->all.count};
        read_lines(arena, text);
        add_number(texts->indices, real, text->index);
        PUSH(arena, texts->all, text);
    }
    add_number(texts->indices, name, number_at(texts->indices, real));
    return texts->all.items[number_at(texts->indices, name)];
}

SplitLine split_line(const SourceText *text, int line, int column)
{
    if (line < 1 || line > text->lines.count)
        return (SplitLine){0};
    Contents whole = text->lines.items[line - 1];
    size_t start = line == 1 && starts_with(whole.bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    size_t split = column > (int)start ? (size_t)column - 1 : start;
    split = split < whole.size ? split : whole.size;
    return (SplitLine){{whole.bytes + start, split - start}, {whole.bytes + split, whole.size - split}};
}

wchar_t take_character(Contents *text)
{
    wchar_t character = 0;
    size_t length = mbrtowc(&character, text->bytes, text->size, &(mbstate_t){0});
    bool is_valid = length <= text->size && character <= LAST_CHARACTER;
    length = is_valid && length ? length : 1;
    *text = (Contents){text->bytes + length, text->size - length};
    return is_valid ? character : REPLACEMENT_CHARACTER;
}
