/* The base protocol: a stream of bytes, cut into messages by their `Content-Length` headers. */
#ifndef HEDDLE_ADVISOR_PROTOCOL_FRAMING_H
#define HEDDLE_ADVISOR_PROTOCOL_FRAMING_H

#include <stdbool.h>
#include <stddef.h>

enum { LARGEST_MESSAGE = 16 << 20, LARGEST_HEADER = 4 << 10 };

/* The zero value is an empty stream. */
typedef struct {
    char *bytes;
    size_t start, end, capacity;
    bool is_lost; /* a fault has been reported, and all up to the next good header is dropped */
} Stream;

typedef enum { FRAME_INCOMPLETE, FRAME_MESSAGE, FRAME_BAD_HEADER, FRAME_BAD_CHARSET, FRAME_TOO_LARGE } FrameKind;

typedef struct {
    FrameKind kind;
    const char *body; /* lasts until the next stream_add */
    size_t size;
} Frame;

void stream_add(Stream *stream, const char *bytes, size_t size);
void stream_free(Stream *stream);

/* Takes the next frame off the stream. Once it answers FRAME_INCOMPLETE, the stream holds less than one message. */
Frame next_frame(Stream *stream);

#endif
