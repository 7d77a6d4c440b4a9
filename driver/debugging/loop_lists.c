/* A list of loops is text: a line with its version, and then for each loop its level, its iterations, three counts that
 * are only for the reader, and its place. */
#include "driver/debugging/debugging.h"
#include "toolchain/system/words.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT_COLUMNS = 3 };

static const char version_line[] = "heddle-loops 1";
static const char *const boundary_names[] = {"all", "faces:", "corners:"};

static int by_size(const void *a, const void *b)
{
    const ChannelLoop *left = a, *right = b;
    return left->bytes != right->bytes ? (left->bytes < right->bytes) - (left->bytes > right->bytes)
                                       : strverscmp(left->place, right->place);
}

Contents loop_list(Arena *arena, const Channel *channel)
{
    Strings lines = {0};
    add_words(
        arena, &lines, version_line,
        "# For 'heddle debug --loops'. Edit the first two columns; a loop that is not listed is off.",
        "# Levels: off; checksums and ends; or iterations, distributed, writes and everything.",
        "# Iterations, for the last four levels: all, faces:WIDTH or corners:WIDTH.",
        "# Bytes are counted before compression, and without those of the loops inside that are listed.",
        arena_format(arena, "# %-10s %-11s %16s %12s %14s  loop", "level", "iterations", "bytes", "runs", "passes"),
        NULL);
    size_t count = (size_t)channel->loop_count;
    ChannelLoop *loops = memcpy(NEW_ARRAY(arena, ChannelLoop, count + 1), channel->loops, count * sizeof(ChannelLoop));
    qsort(loops, count, sizeof(ChannelLoop), by_size);
    for (const ChannelLoop *loop = loops; loop != loops + count; loop++)
        PUSH(arena, lines,
             arena_format(arena, "%-12s %-11s %16" PRId64 " %12" PRId64 " %14s  %s", level_name(loop->detail.level),
                          arena_format(arena, "%s%.0d", boundary_names[loop->detail.boundary], loop->detail.width),
                          loop->bytes, loop->runs,
                          loop->iterations ? arena_format(arena, "%" PRId64, loop->iterations) : "-", loop->place));
    PUSH(arena, lines, "");
    return contents_of(strings_join(arena, &lines, "\n"));
}

static char *next_word(char **line)
{
    char *word = strsep(line, " \t");
    *line = *line ? *line + strspn(*line, " \t") : word + strlen(word);
    return word;
}

static bool read_boundary(const char *word, Detail *detail)
{
    for (Boundary boundary = ONLY_FACES; boundary <= ONLY_CORNERS; boundary++) {
        if (!starts_with(word, boundary_names[boundary]))
            continue;
        char *end;
        long width = strtol(word + strlen(boundary_names[boundary]), &end, 10);
        *detail = (Detail){detail->level, boundary, (int32_t)width};
        return !*end && width >= 1 && width <= INT32_MAX;
    }
    return strcmp(word, boundary_names[ALL_ITERATIONS]) == 0;
}

static bool starts_with_count(const char *line)
{
    size_t length = strspn(line, "0123456789-");
    return length && isspace((unsigned char)line[length]);
}

/* A file's name may have a `#` too, so a comment follows only the place's column. */
static void drop_comment(char *place)
{
    char *end = starts_with(place, OUTSIDE_LOOPS) ? place + strlen(OUTSIDE_LOOPS) : NULL;
    for (char *colon = place; !(end && end[strspn(end, " \t")] == '#') && (colon = strchr(colon, ':'));) {
        colon++;
        end = colon + strspn(colon, "0123456789");
    }
    if (end && end[strspn(end, " \t")] == '#')
        *end = '\0';
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_loop(Debugging *debugging, char *line)
{
    Arena *arena = debugging->arena;
    Channel *channel = debugging->channel;
    ChannelLoop loop = {0};
    const char *level = next_word(&line), *boundary = next_word(&line);
    if (!find_level(level, &loop.detail.level) || loop.detail.level == LEVEL_REGIONS)
        return arena_format(arena, "'%s' is no level for a loop", level);
    if (!read_boundary(boundary, &loop.detail))
        return arena_format(arena, "'%s' is none of 'all', 'faces:WIDTH' and 'corners:WIDTH'", boundary);
    for (int i = 0; i < COUNT_COLUMNS && starts_with_count(line); i++)
        next_word(&line);
    drop_comment(line);
    if (!*line || !memccpy(loop.place, line, 0, sizeof loop.place))
        return *line ? "the loop's place is too long" : "the loop's place is missing";
    Level own = loop.detail.level;
    if (own && debugging->level && follows_accesses(own) != follows_accesses(debugging->level))
        return arena_format(arena, "the levels '%s' and '%s' need different builds, and cannot be mixed", level,
                            level_name(debugging->level));
    if (own && loop.detail.boundary && !follows_accesses(own))
        return arena_format(arena, "the level '%s' has no single iterations, so it takes 'all'", level);
    if (channel->loop_count == MOST_CHANNEL_LOOPS)
        return "there are too many loops";
    channel->loops[channel->loop_count++] = loop;
    debugging->level = own > debugging->level ? own : debugging->level;
    return NULL;
}

static char *trimmed(char *line)
{
    for (size_t length = strlen(line); length && isspace((unsigned char)line[length - 1]);)
        line[--length] = '\0';
    return line + strspn(line, " \t");
}

void read_loop_list(Debugging *debugging, const char *path)
{
    Contents contents = read_text_file(debugging->arena, path);
    const char *text = contents.bytes;
    if (!text)
        fail(STATUS_FAULT, "cannot read '%s': %s", path, strerror(errno));
    if (strlen(text) != contents.size)
        fail(STATUS_FAULT, "'%s' has zero bytes in it; save the list of loops as UTF-8", path);
    char *rest = arena_format(debugging->arena, "%s", text);
    bool has_version = false;
    for (int number = 1; rest; number++) {
        char *line = trimmed(strsep(&rest, "\n"));
        if (!*line || *line == '#')
            continue;
        const char *fault = NULL;
        if (has_version)
            fault = read_loop(debugging, line);
        else if (strcmp(line, version_line) != 0)
            fault = arena_format(debugging->arena,
                                 "a list of loops begins with '%s', and not with '%.40s'; '--estimate' writes one",
                                 version_line, line);
        if (fault)
            fail(STATUS_FAULT, "%s:%d: %s", path, number, fault);
        has_version = true;
    }
    if (debugging->level == LEVEL_OFF)
        fail(STATUS_FAULT, "'%s' turns no loop on", path);
}

void warn_of_idle_loops(const Channel *channel)
{
    for (const ChannelLoop *loop = channel->loops; loop != channel->loops + channel->loop_count; loop++)
        if (!loop->runs && loop->detail.level != LEVEL_OFF && strcmp(loop->place, OUTSIDE_LOOPS) != 0)
            tell("warning", "the list names %s, but no loop there has run at that level", loop->place);
}
