/* A difference has a bit for each line of a page that has changed. Each such line follows, after a bit for each byte.
 */
#include "runtime/cluster/pages/pages.h"

#include <string.h>

enum { LINE = 64, LINES = PAGE / LINE };

typedef struct {
    uint64_t changed;
    char bytes[LINE];
} Line;

static uint64_t changed_bytes(const char *now, const char *twin)
{
    uint64_t changed = 0;
    for (int i = 0; i < LINE; i++)
        changed |= (uint64_t)(now[i] != twin[i]) << i;
    return changed;
}

void heddle_put_difference(Message *message, const char *now, const char *twin)
{
    Line lines[LINES], *line = lines;
    uint64_t changed = 0;
    for (size_t at = 0; at < PAGE; at += LINE)
        if (memcmp(now + at, twin + at, LINE) != 0) {
            changed |= UINT64_C(1) << (at / LINE);
            line->changed = changed_bytes(now + at, twin + at);
            memcpy(line++->bytes, now + at, LINE);
        }
    heddle_put_word(message, (int64_t)changed);
    heddle_put(message, lines, (size_t)(line - lines) * sizeof(Line));
}

static void store_line(char *target, const Line *line)
{
    if (line->changed == UINT64_MAX)
        memcpy(target, line->bytes, LINE);
    else
        for (uint64_t left = line->changed; left; left &= left - 1)
            target[__builtin_ctzll(left)] = line->bytes[__builtin_ctzll(left)];
}

void heddle_take_difference(Message *message, char *const *pages, int count)
{
    for (uint64_t left = (uint64_t)heddle_take_word(message); left; left &= left - 1) {
        const Line *line = heddle_take(message, sizeof(Line));
        for (int i = 0; i < count; i++)
            store_line(pages[i] + ((size_t)__builtin_ctzll(left) * LINE), line);
    }
}
