/* Fuzzes the cutting of a stream into messages, under the sanitizers and with fixed seeds. */
#include "advisor-server/protocol/framing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { ROUNDS = 4000, MOST_MESSAGES = 6, LONGEST_BODY = 300, ROOM = 1 << 16 };

typedef struct {
    char bytes[ROOM];
    size_t size;
} Bytes;

static unsigned short generator[3];

static size_t below(size_t limit)
{
    return (size_t)nrand48(generator) % limit;
}

static void add(Bytes *to, const char *bytes, size_t size)
{
    assert_true(to->size + size <= ROOM);
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void add_noise(Bytes *to, size_t least)
{
    static const char *const pieces[] = {
        "Content-Length:", "content-length: ", "\r\n",   "\r\n\r\n", "\n", "\r", " ", "0", "7", "99999999999999", "-1",
        "charset=",        "utf-16\"",         "{\"a\"}"};
    for (size_t end = to->size + least; to->size < end;) {
        const char *piece = pieces[below(sizeof pieces / sizeof *pieces)];
        char byte = (char)below(256);
        bool is_piece = below(3);
        add(to, is_piece ? piece : &byte, is_piece ? strlen(piece) : 1);
    }
}

/* Adds a valid message, whose body may look like headers, to `wire`; and that body with its size to `bodies`. */
static void add_message(Bytes *wire, Bytes *bodies)
{
    static const char *const others[] = {"", "Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n",
                                         "Content-Type: application/vscode-jsonrpc; charset=utf8\r\n", "X: y\r\n"};
    static Bytes body;
    body.size = 0;
    add_noise(&body, below(LONGEST_BODY));
    char header[256];
    int length = snprintf(header, sizeof header, "%s%s%zu\r\n%s\r\n", others[below(4)],
                          below(2) ? "Content-Length: " : "content-length:", body.size, others[below(4)]);
    add(wire, header, (size_t)length);
    add(wire, body.bytes, body.size);
    add(bodies, (const char *)&body.size, sizeof body.size);
    add(bodies, body.bytes, body.size);
}

/* Feeds the bytes in random pieces. Notes the messages in `bodies`, and returns the number of faults. */
static int feed(Stream *stream, const Bytes *wire, Bytes *bodies)
{
    int faults = 0;
    for (size_t at = 0, size; at < wire->size; at += size) {
        size = 1 + below(below(2) && wire->size - at > 8 ? 8 : wire->size - at);
        stream_add(stream, wire->bytes + at, size);
        for (Frame frame; (frame = next_frame(stream)).kind != FRAME_INCOMPLETE;) {
            faults += frame.kind != FRAME_MESSAGE;
            if (frame.kind != FRAME_MESSAGE)
                continue;
            add(bodies, (const char *)&frame.size, sizeof frame.size);
            add(bodies, frame.body, frame.size);
        }
    }
    return faults;
}

static Bytes wire, sent, received;

static void begin_round(int round)
{
    memcpy(generator, (unsigned short[]){1, 2, (unsigned short)round}, sizeof generator);
    wire.size = sent.size = received.size = 0;
}

static void messages_arrive_however_they_are_cut(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        begin_round(round);
        for (size_t count = 1 + below(MOST_MESSAGES); count; count--)
            add_message(&wire, &sent);
        Stream stream = {0};
        assert_int_equal(feed(&stream, &wire, &received), 0);
        assert_int_equal(received.size, sent.size);
        assert_memory_equal(received.bytes, sent.bytes, sent.size);
        stream_free(&stream);
    }
}

/* Noise may hold a header that swallows what follows, but then as much of that as it announces. */
static void a_message_after_noise_arrives(void **state)
{
    (void)state;
    int recovered = 0;
    for (int round = 0; round < ROUNDS; round++) {
        begin_round(round);
        add_noise(&wire, below(round % 50 ? LONGEST_BODY : 3 * LARGEST_HEADER));
        add(&wire, "\r\n\r\n\r\n\r\n", 8);
        Stream stream = {0};
        feed(&stream, &wire, &received);
        if (stream.end - stream.start < 4) {
            wire.size = received.size = 0;
            add_message(&wire, &sent);
            feed(&stream, &wire, &received);
            assert_int_equal(received.size, sent.size);
            assert_memory_equal(received.bytes, sent.bytes, sent.size);
            recovered++;
        }
        stream_free(&stream);
    }
    assert_true(recovered > ROUNDS * 9 / 10);
}

static void a_refused_body_is_not_kept(void **state)
{
    (void)state;
    static const char header[] = "Content-Length: 16777217\r\n\r\n", next[] = "Content-Length: 2\r\n\r\n{}";
    Stream stream = {0};
    stream_add(&stream, header, strlen(header));
    assert_int_equal(next_frame(&stream).kind, FRAME_TOO_LARGE);
    memset(wire.bytes, 'x', ROOM);
    for (int i = 0; i < LARGEST_MESSAGE / ROOM; i++) {
        stream_add(&stream, wire.bytes, ROOM);
        assert_int_equal(next_frame(&stream).kind, FRAME_INCOMPLETE);
    }
    assert_true(stream.capacity < (size_t)4 * ROOM);
    stream_add(&stream, next, strlen(next));
    Frame frame = next_frame(&stream);
    assert_int_equal(frame.kind, FRAME_MESSAGE);
    assert_memory_equal(frame.body, "{}", frame.size);
    stream_free(&stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(messages_arrive_however_they_are_cut),
                                       cmocka_unit_test(a_message_after_noise_arrives),
                                       cmocka_unit_test(a_refused_body_is_not_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
