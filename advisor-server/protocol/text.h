/* Text with its lines. Findings count lines and bytes from 1; the protocol counts lines and code units from 0. */
#ifndef HEDDLE_ADVISOR_PROTOCOL_TEXT_H
#define HEDDLE_ADVISOR_PROTOCOL_TEXT_H

#include "toolchain/system/files.h"

#include <json-c/json.h>

typedef enum { UTF_16, UTF_8, UTF_32 } Encoding;

typedef struct {
    const char *bytes; /* a zero byte follows them */
    size_t size;
    LIST(size_t) starts; /* of the lines, which end at LF, CR LF or CR */
    size_t hidden;       /* the bytes of a byte order mark that the editor does not count */
    Encoding encoding;
} Text;

/* `text` with the bytes from `begin` to `end` replaced, as a copy in the arena. */
Text spliced_text(Arena *arena, const Text *text, size_t begin, size_t end, Contents inserted);

/* Empty if the file cannot be read. */
Text text_of_file(Arena *arena, const char *path, Encoding encoding);

/* The offset of a place in the findings. Like all that follow, it stays within the line and the text. */
size_t offset_at(const Text *text, int line, int column);

/* Where the line end starts. */
size_t end_of_line(const Text *text, int line);

/* The line of an offset, counted from 1. */
int line_of(const Text *text, size_t offset);

bool is_position(json_object *position);
size_t offset_of_position(const Text *text, json_object *position);
json_object *range_of(const Text *text, size_t begin, size_t end);

#endif
