#include "advisor-server/protocol/text.h"

#include "advisor-server/protocol/messages.h"
#include "toolchain/system/words.h"

#include <string.h>

Text spliced_text(Arena *arena, const Text *text, size_t begin, size_t end, Contents inserted)
{
    Text result = {.size = text->size - (end - begin) + inserted.size, .encoding = text->encoding};
    char *bytes = arena_allocate(arena, result.size + 1);
    const char *old = text->bytes ? text->bytes : "";
    memcpy(mempcpy(mempcpy(bytes, old, begin), inserted.bytes, inserted.size), old + end, text->size - end);
    result.bytes = bytes;
    PUSH(arena, result.starts, 0);
    for (size_t i = 0; i < result.size; i++)
        if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n'))
            PUSH(arena, result.starts, i + 1);
    return result;
}

Text text_of_file(Arena *arena, const char *path, Encoding encoding)
{
    Contents contents = read_file(arena, path);
    Text text = spliced_text(arena, &(Text){.encoding = encoding}, 0, 0, contents.bytes ? contents : (Contents){""});
    text.hidden = starts_with(text.bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return text;
}

size_t end_of_line(const Text *text, int line)
{
    if (line >= text->starts.count)
        return text->size;
    size_t end = text->starts.items[line < 1 ? 1 : line] - 1;
    return end - (end && text->bytes[end] == '\n' && text->bytes[end - 1] == '\r');
}

size_t offset_at(const Text *text, int line, int column)
{
    if (line > text->starts.count)
        return text->size;
    line = line < 1 ? 1 : line;
    size_t offset = text->starts.items[line - 1] + (size_t)(column < 1 ? 0 : column - 1);
    return offset < end_of_line(text, line) ? offset : end_of_line(text, line);
}

int line_of(const Text *text, size_t offset)
{
    int low = 0, high = text->starts.count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(text->starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return low + 1;
}

/* The code units of the character at `*offset`, which moves past it. A byte that is no UTF-8 is a character. */
static int take_character(const Text *text, size_t *offset)
{
    const unsigned char *bytes = (const unsigned char *)text->bytes + *offset;
    int length = 1, expected = 1 + (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    while (length < expected && (bytes[length] & 0xc0) == 0x80)
        length++;
    *offset += (size_t)length;
    return text->encoding == UTF_8 ? length : 1 + (text->encoding == UTF_16 && length == 4);
}

bool is_position(json_object *position)
{
    return has_member(position, "line", json_type_int) && has_member(position, "character", json_type_int) &&
           number_at(position, "line") >= 0 && number_at(position, "character") >= 0;
}

size_t offset_of_position(const Text *text, json_object *position)
{
    int line = number_at(position, "line");
    if (line >= text->starts.count)
        return text->size;
    size_t offset = text->starts.items[line], end = end_of_line(text, line + 1);
    for (int left = number_at(position, "character"); left > 0 && offset < end;)
        left -= take_character(text, &offset);
    return offset;
}

static json_object *position_of_offset(const Text *text, size_t offset)
{
    int line = line_of(text, offset), character = 0;
    for (size_t at = line == 1 ? text->hidden : text->starts.items[line - 1]; at < offset && at < text->size;)
        character += take_character(text, &at);
    return object_of("line", NUMBER(line - 1), "character", NUMBER(character), NULL);
}

json_object *range_of(const Text *text, size_t begin, size_t end)
{
    return object_of("start", position_of_offset(text, begin), "end", position_of_offset(text, end), NULL);
}
