#include "driver/profiling/symbols.h"

#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <inttypes.h>
#include <string.h>

/* An instruction that the optimizer has made of several has no line, and then gets that of one shortly before it. */
static const uint64_t steps_back[] = {0, 6, 16, 40};

static Places places_in(Arena *arena, json_object *answer)
{
    Places places = {0};
    JsonList frames = list_at(arena, answer, "Symbol");
    EACH (frame, frames)
        PUSH(arena, places,
             (Place){text_at(frame, "FileName"), text_at(frame, "FunctionName"), number_at(frame, "Line"),
                     number_at(frame, "Column")});
    return places;
}

static const char *outermost_function(Places places)
{
    return places.count ? LAST(places).function : "";
}

/* Reads the answers for one address, and returns the first that has a line in the same function. */
static json_object *take_best_answer(Arena *arena, char **lines)
{
    json_object *best = NULL;
    for (int step = 0; step < COUNT(steps_back) && *lines; step++) {
        json_object *answer = json_tokener_parse(strsep(lines, "\n"));
        Places own = places_in(arena, answer), known = places_in(arena, best);
        bool is_better = !known.count || (!known.items[0].line && own.count && own.items[0].line &&
                                          strcmp(outermost_function(own), outermost_function(known)) == 0);
        json_object_put(is_better ? best : answer);
        best = is_better ? answer : best;
    }
    return best;
}

Symbols look_up_addresses(Arena *arena, const char *executable, JsonList addresses)
{
    Symbols symbols = {arena, json_map(arena)};
    Strings keys = {0}, questions = {0};
    EACH (address, addresses) {
        const char *key = json_object_to_json_string(address);
        if (json_object_object_get_ex(symbols.answers, key, NULL))
            continue;
        json_object_object_add(symbols.answers, key, NULL);
        PUSH(arena, keys, arena_format(arena, "%s", key));
        for (int step = 0; step < COUNT(steps_back); step++)
            PUSH(arena, questions,
                 arena_format(arena, "0x%" PRIx64 "\n", json_object_get_uint64(address) - steps_back[step]));
    }
    Command command = {.input = scratch_path(arena, "addresses"), .output = scratch_path(arena, "places")};
    const char *text = strings_join(arena, &questions, "");
    save_file(command.input, contents_of(text));
    add_words(arena, &command.words, llvm_tool(arena, "llvm-symbolizer"), "--output-style=JSON", "--no-debuginfod",
              arena_format(arena, "--obj=%s", executable), NULL);
    if (run_command(arena, command) != 0)
        fail(STATUS_FAULT, "cannot read the lines of '%s'", executable);
    char *lines = (char *)read_file(arena, command.output).bytes;
    EACH (key, keys)
        json_object_object_add(symbols.answers, key, take_best_answer(arena, &lines));
    return symbols;
}

Places places_at(const Symbols *symbols, json_object *address)
{
    return places_in(symbols->arena, json_object_object_get(symbols->answers, json_object_to_json_string(address)));
}
