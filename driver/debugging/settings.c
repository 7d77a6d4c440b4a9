/* Turns the options of `heddle debug` into a channel and two sides. */
#include "driver/call.h"
#include "driver/debugging/debugging.h"
#include "driver/running/sandbox.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 1 << 20 };

static const char *const level_names[] = {"off",        "checksums",   "ends",   "regions",
                                          "iterations", "distributed", "writes", "everything"};

const char *level_name(Level level)
{
    return level_names[level];
}

bool find_level(const char *name, Level *level)
{
    for (*level = LEVEL_OFF; *level <= LEVEL_EVERYTHING; ++*level)
        if (strcmp(name, level_names[*level]) == 0)
            return true;
    return false;
}

static void open_channel(Debugging *debugging)
{
    int file = memfd_create("heddle-debug", MFD_CLOEXEC);
    debugging->channel = file >= 0 && ftruncate(file, CHANNEL_BYTES) == 0 ? map_channel(file) : NULL;
    if (!debugging->channel)
        fail(STATUS_FAULT, "cannot share memory with the programs: %s", strerror(errno));
    debugging->channel->driver = getpid();
    debugging->channel_path = arena_format(debugging->arena, "/proc/%d/fd/%d", getpid(), file);
}

static double tolerance(const Call *call, const char *option, double otherwise)
{
    const char *text = option_value(call, option);
    if (!text)
        return otherwise;
    char *end;
    double value = strtod(text, &end);
    if (*end || end == text || !isfinite(value) || value < 0)
        fail(STATUS_WRONG_CALL, "%s takes a number that is not negative, such as 1e-6, and not '%s'", option, text);
    return value;
}

static void read_tolerances(Arena *arena, const Call *call, Channel *channel)
{
    channel->absolute = tolerance(call, "--absolute", 0);
    channel->relative = tolerance(call, "--relative", -1);
    channel->corrects = !option_value(call, "--no-correction");
    if (!option_value(call, "--ignore"))
        return;
    char *names = arena_format(arena, ",%s,", option_value(call, "--ignore"));
    for (char *blank = names; (blank = strchr(blank, ' '));)
        *blank = ',';
    if (!memccpy(channel->ignored, names, 0, sizeof channel->ignored))
        fail(STATUS_WRONG_CALL, "--ignore takes up to %d characters", PLACE_BYTES - 3);
}

static Detail read_detail(const Call *call)
{
    int faces = count_option(call, "--faces", INT32_MAX), corners = count_option(call, "--corners", INT32_MAX);
    if (faces && corners)
        fail(STATUS_WRONG_CALL, "give one of '--faces' and '--corners'");
    Detail detail = {LEVEL_ENDS};
    if (faces || corners)
        detail = (Detail){LEVEL_WRITES, faces ? ONLY_FACES : ONLY_CORNERS, faces + corners};
    const char *name = option_value(call, "--level");
    if (name && (!find_level(name, &detail.level) || detail.level == LEVEL_OFF))
        fail(STATUS_WRONG_CALL,
             "unknown level '%s'; there are ends, checksums, regions, iterations, distributed, writes and everything",
             name);
    if (detail.boundary && !follows_accesses(detail.level))
        fail(STATUS_WRONG_CALL, "the level '%s' has no single iterations, so '%s' has no use", name,
             faces ? "--faces" : "--corners");
    return detail;
}

/* The reference is sequential unless it is given a target or ranks of its own. */
static Side read_side(Arena *arena, const Call *call, bool is_reference)
{
    const char *name = is_reference ? "reference" : "tested";
    Strings flags = words_option(arena, call, is_reference ? "--reference-flags" : "--tested-flags");
    Strings files = is_reference ? words_option(arena, call, "--reference-files") : (Strings){0};
    Side side = {name, with_flags(arena, call, flags),
                 count_option(call, is_reference ? "--reference-ranks" : "--ranks", MOST_RANKS)};
    if (files.count)
        side.call.files = files;
    side.is_sequential = is_reference && !side.ranks && !find_word(&flags, "-fheddle-target=");
    const char *target = side.is_sequential ? "threads" : target_for(arena, sources_of(arena, &side.call), side.ranks);
    PUSH(arena, side.call.flags, arena_format(arena, "-fheddle-target=%s", target));
    return side;
}

static bool has_directives(Arena *arena, const Call *call)
{
    Sources sources = sources_of(arena, call);
    EACH (source, sources)
        if (find_word(&source->flags, "-fheddle-dvmh"))
            return true;
    return false;
}

Debugging begin_debugging(Arena *arena, const Call *call)
{
    Debugging debugging = {arena, call, .arguments = words_option(arena, call, "--args"),
                           .block_list = scratch_path(arena, "blocks")};
    open_channel(&debugging);
    Channel *channel = debugging.channel;
    read_tolerances(arena, call, channel);
    if (option_value(call, "--loops")) {
        read_loop_list(&debugging, option_value(call, "--loops"));
    } else {
        channel->detail = read_detail(call);
        debugging.level = channel->detail.level;
    }
    debugging.reference = read_side(arena, call, true);
    debugging.tested = read_side(arena, call, false);
    channel->declares_arrays = has_directives(arena, &debugging.reference.call);
    debugging.input = saved_input(arena, option_value(call, "--input"));
    return debugging;
}
