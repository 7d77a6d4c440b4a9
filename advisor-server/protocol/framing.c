#include "advisor-server/protocol/framing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char header_end[] = "\r\n\r\n";
enum { HEADER_END = sizeof header_end - 1 };

void stream_add(Stream *stream, const char *bytes, size_t size)
{
    size_t kept = stream->end - stream->start;
    if (stream->start)
        memmove(stream->bytes, stream->bytes + stream->start, kept);
    if (kept + size >= stream->capacity) {
        stream->capacity = (2 * (kept + size)) + 1;
        char *larger = realloc(stream->bytes, stream->capacity);
        if (!larger)
            abort();
        stream->bytes = larger;
    }
    memcpy(stream->bytes + kept, bytes, size);
    stream->start = 0;
    stream->end = kept + size;
}

void stream_free(Stream *stream)
{
    free(stream->bytes);
    *stream = (Stream){0};
}

/* What follows the last `name` in a header, or NULL. It need not start a line: the rest of a bad message may. */
static const char *value_of(const char *header, const char *end, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = end; (size_t)(at - header) >= length; at--)
        if (strncasecmp(at - length, name, length) == 0)
            return at + strspn(at, " \t\"");
    return NULL;
}

/* The header's line end keeps the searches within it. */
static Frame read_header(const char *header, const char *end)
{
    const char *digits = value_of(header, end, "Content-Length:"), *charset = value_of(header, end, "charset=");
    if (!digits || *digits < '0' || *digits > '9')
        return (Frame){FRAME_BAD_HEADER};
    char *after;
    unsigned long long size = strtoull(digits, &after, 10);
    if (after[strspn(after, " \t")] != '\r')
        return (Frame){FRAME_BAD_HEADER};
    if (size > LARGEST_MESSAGE)
        return (Frame){FRAME_TOO_LARGE};
    bool is_utf8 = !charset || strncasecmp(charset, "utf-8", 5) == 0 || strncasecmp(charset, "utf8", 4) == 0;
    return (Frame){is_utf8 ? FRAME_MESSAGE : FRAME_BAD_CHARSET, end + HEADER_END, size};
}

/* A refused body is skipped by looking for the next header, which JSON cannot hold. Its length may be a lie. */
Frame next_frame(Stream *stream)
{
    while (stream->start < stream->end) {
        const char *header = stream->bytes + stream->start;
        size_t size = stream->end - stream->start;
        const char *end = memmem(header, size, header_end, HEADER_END);
        size_t length = end ? (size_t)(end - header) : size - (size < HEADER_END ? size : HEADER_END - 1);
        Frame frame = {FRAME_BAD_HEADER};
        if (length > LARGEST_HEADER) {
            stream->start += length - LARGEST_HEADER;
        } else if (!end) {
            break;
        } else {
            /* In a lost stream, only what follows the length is known to be header. */
            const char *digits = stream->is_lost ? value_of(header, end, "Content-Length:") : NULL;
            frame = read_header(header, end);
            if (digits && frame.kind == FRAME_BAD_CHARSET && !value_of(digits, end, "charset="))
                frame.kind = FRAME_MESSAGE;
            if (length + HEADER_END + frame.size > size)
                break;
            stream->start += length + HEADER_END + frame.size;
        }
        bool is_news = frame.kind != FRAME_BAD_HEADER || !stream->is_lost;
        stream->is_lost = !frame.body;
        if (is_news)
            return frame;
    }
    return (Frame){FRAME_INCOMPLETE};
}
