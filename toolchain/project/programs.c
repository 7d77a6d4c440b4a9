#include "toolchain/project/programs.h"

#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <string.h>
#include <sys/stat.h>

typedef struct Object Object;
typedef LIST(Object *) Objects;

typedef struct {
    Objects definers;
} Symbol;

struct Object {
    Source *source;
    LIST(Symbol *) defines, needs; /* weak and common definitions never clash, and are not among them */
    bool has_main, is_placed;
};

typedef struct {
    Objects members;
    Map is_member, is_defined;
} Group;

static Symbol *symbol_named(Arena *arena, json_object *symbols, const char *name)
{
    json_object *holder = json_object_object_get(symbols, name);
    if (!holder) {
        holder = json_object_new_object();
        json_object_set_userdata(holder, NEW(arena, Symbol), NULL);
        json_object_object_add(symbols, name, holder);
    }
    return json_object_get_userdata(holder);
}

static Objects read_symbols(Arena *arena, Sources sources)
{
    Objects objects = {0};
    Command list = {.output = scratch_path(arena, "symbols")};
    add_words(arena, &list.words, llvm_tool(arena, "llvm-nm"), "--quiet", "--extern-only", "--portability",
              "--print-file-name", NULL);
    EACH (source, sources) {
        PUSH(arena, list.words, source->compiled);
        PUSH(arena, objects, NEW(arena, Object));
        LAST(objects)->source = source;
    }
    if (run_command(arena, list) != 0)
        fail(STATUS_FAULT, "cannot list the symbols of the compiled files");
    json_object *symbols = json_map(arena);
    char *text = (char *)read_file(arena, list.output).bytes, *line = strsep(&text, "\n");
    /* A line is `FILE: NAME KIND VALUE SIZE`. */
    EACH (object, objects) {
        const char *prefix = arena_format(arena, "%s: ", object->source->compiled);
        for (; line && starts_with(line, prefix); line = strsep(&text, "\n")) {
            char *kind = line + strlen(prefix);
            const char *name = strsep(&kind, " ");
            Symbol *symbol = symbol_named(arena, symbols, name);
            if (!kind || strchr("Uvw", *kind)) {
                PUSH(arena, object->needs, symbol);
                continue;
            }
            PUSH(arena, symbol->definers, object);
            object->has_main |= strcmp(name, "main") == 0;
            if (!strchr("CVWu", *kind))
                PUSH(arena, object->defines, symbol);
        }
    }
    return objects;
}

static bool fits(const Group *group, const Object *object)
{
    EACH (symbol, object->defines)
        if (map_get(&group->is_defined, symbol))
            return false;
    return !map_get(&group->is_member, object);
}

static void join(Arena *arena, Group *group, Object *object)
{
    PUSH(arena, group->members, object);
    map_mark(arena, &group->is_member, object);
    EACH (symbol, object->defines)
        map_mark(arena, &group->is_defined, symbol);
}

static int common_folders(const Object *first, const Object *second)
{
    int count = 0;
    for (const char *a = first->source->file, *b = second->source->file; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

/* The file that a linker would most likely be given for `symbol`: the nearest to the group's first. */
static Object *best_definer(const Group *group, const Symbol *symbol)
{
    Object *best = NULL;
    const Object *first = group->members.items[0];
    EACH (object, symbol->definers)
        if (!object->has_main && fits(group, object) &&
            (!best || common_folders(first, object) > common_folders(first, best)))
            best = object;
    return best;
}

static void join_with_needed(Arena *arena, Group *group, Object *object)
{
    int next = group->members.count;
    join(arena, group, object);
    for (; next < group->members.count; next++)
        EACH (symbol, group->members.items[next]->needs) {
            Object *definer = map_get(&group->is_defined, symbol) ? NULL : best_definer(group, symbol);
            if (definer)
                join(arena, group, definer);
        }
}

/* The members keep the project's order. */
static LinkedProgram program_of(Arena *arena, const Group *group, Objects objects)
{
    LinkedProgram program = {0};
    EACH (object, objects) {
        if (!map_get(&group->is_member, object))
            continue;
        PUSH(arena, program.sources, object->source);
        program.main = object->has_main ? object->source : program.main;
        object->is_placed = true;
    }
    return program;
}

static LinkedPrograms programs_of(Arena *arena, Objects objects)
{
    LinkedPrograms programs = {0};
    Group all = {0};
    EACH (object, objects)
        if (fits(&all, object))
            join(arena, &all, object);
    if (all.members.count == objects.count)
        PUSH(arena, programs, program_of(arena, &all, objects));
    EACH (object, objects) {
        Group group = {0};
        if (object->is_placed || !object->has_main)
            continue;
        join_with_needed(arena, &group, object);
        PUSH(arena, programs, program_of(arena, &group, objects));
    }
    EACH (first, objects) {
        Group group = {0};
        if (first->is_placed)
            continue;
        EACH (object, objects)
            if (!object->is_placed && fits(&group, object))
                join_with_needed(arena, &group, object);
        PUSH(arena, programs, program_of(arena, &group, objects));
    }
    return programs;
}

LinkedPrograms find_programs(Arena *arena, Sources sources)
{
    return programs_of(arena, read_symbols(arena, sources));
}

size_t compiled_size(Sources sources)
{
    size_t size = 0;
    struct stat status;
    EACH (source, sources)
        size += stat(source->compiled, &status) == 0 ? (size_t)status.st_size : 0;
    return size;
}

/* Lists the source after those that it needs, as far as they are `members` and not yet `seen`. */
static void list_after_needed(Arena *arena, const Object *object, const Map *members, Map *seen, Sources *order)
{
    if (!map_get(members, object->source) || !map_mark(arena, seen, object))
        return;
    EACH (symbol, object->needs)
        EACH (definer, symbol->definers)
            list_after_needed(arena, definer, members, seen, order);
    PUSH(arena, *order, object->source);
}

LinkedProgram program_around(Arena *arena, Sources sources, const Source *source, size_t most_bytes)
{
    if (sources.count == 1)
        return (LinkedProgram){sources};
    Objects objects = read_symbols(arena, sources);
    LinkedPrograms programs = programs_of(arena, objects);
    LinkedProgram program = {0}, slice = {.is_slice = true};
    for (int i = programs.count - 1; i >= 0; i--)
        EACH (member, programs.items[i].sources)
            program = member == source ? programs.items[i] : program;
    Map members = {0}, seen = {0};
    Sources others = {0}, order = {0};
    EACH (member, program.sources)
        if (map_mark(arena, &members, member) && member != source)
            PUSH(arena, others, member);
    if (compiled_size(others) <= most_bytes)
        return program;
    EACH (object, objects)
        if (object->source == source)
            list_after_needed(arena, object, &members, &seen, &order);
    for (int i = order.count - 1; i >= 0; i--)
        PUSH(arena, slice.sources, order.items[i]);
    return slice;
}
