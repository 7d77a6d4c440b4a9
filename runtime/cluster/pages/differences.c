/* A difference has a bit for each line of a page that has changed. Each such line follows, after a bit for each byte.
 * The processors that Heddle runs on put the lowest byte of a word first. */
#include "runtime/cluster/pages/pages.h"

#include <string.h>

enum { WORD = sizeof(uint64_t), LINE = 64, LINES = PAGE / LINE };

static const uint64_t each_byte = UINT64_C(0x0101010101010101);

typedef struct {
    uint64_t changed;
    char bytes[LINE];
} Line;

static uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, WORD);
    return word;
}

/* Each byte becomes 1 unless it is 0. */
static uint64_t as_truths(uint64_t word)
{
    return (((word & (0x7f * each_byte)) + (0x7f * each_byte)) | word) >> 7 & each_byte;
}

static uint64_t truths_to_bits(uint64_t truths)
{
    return truths * UINT64_C(0x0102040810204080) >> 56;
}

static uint64_t bits_to_truths(uint8_t bits)
{
    return as_truths(bits * each_byte & UINT64_C(0x8040201008040201));
}

void heddle_put_difference(Message *message, const char *now, const char *twin)
{
    Line lines[LINES], *line = lines;
    uint64_t changed = 0;
    for (size_t at = 0; at < PAGE; at += LINE) {
        line->changed = 0;
        for (size_t i = 0; i < LINE; i += WORD)
            line->changed |= truths_to_bits(as_truths(word_at(now + at + i) ^ word_at(twin + at + i))) << i;
        if (line->changed) {
            changed |= UINT64_C(1) << (at / LINE);
            memcpy(line++->bytes, now + at, LINE);
        }
    }
    heddle_put_word(message, (int64_t)changed);
    heddle_put(message, lines, (size_t)(line - lines) * sizeof(Line));
}

/* Another thread may be writing the other bytes. */
static void store_line(char *target, const Line *line)
{
    if (line->changed == UINT64_MAX)
        memcpy(target, line->bytes, LINE);
    else
        for (uint64_t left = line->changed; left; left &= left - 1)
            target[__builtin_ctzll(left)] = line->bytes[__builtin_ctzll(left)];
}

static void blend_line(char *target, const Line *line)
{
    for (size_t i = 0; i < LINE; i += WORD) {
        uint64_t mask = UINT8_MAX * bits_to_truths((uint8_t)(line->changed >> i)),
                 word = (word_at(target + i) & ~mask) | (word_at(line->bytes + i) & mask);
        memcpy(target + i, &word, WORD);
    }
}

void heddle_take_difference(Message *message, char *page, char *twin)
{
    for (uint64_t left = (uint64_t)heddle_take_word(message); left; left &= left - 1) {
        const Line *line = heddle_take(message, sizeof(Line));
        size_t at = (size_t)__builtin_ctzll(left) * LINE;
        store_line(page + at, line);
        blend_line(twin + at, line);
    }
}
