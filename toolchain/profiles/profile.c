#include "toolchain/profiles/profile.h"

#include "support/hash.h"
#include "support/json.h"
#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* No count of bytes or operations comes near it, and its square is still finite. */
static const double greatest_real = 1e30;

const char *const cost_names[COST_COUNT] = {"useful",        "sequential", "imbalance",
                                            "communication", "transfers",  "launching"};

double real_of(json_object *value)
{
    bool is_number = json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    double number = is_number ? json_object_get_double(value) : 0;
    return number > 0 && number < greatest_real ? number : 0;
}

double real_at(json_object *object, const char *key)
{
    return real_of(json_object_object_get(object, key));
}

void add_real(json_object *object, const char *key, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    json_object_object_add(object, key, json_object_new_double_s(number, text));
}

Costs costs_at(json_object *object)
{
    Costs costs;
    json_object *all = json_object_object_get(object, "costs");
    for (size_t i = 0; i < COST_COUNT; i++)
        costs.seconds[i] = json_object_is_type(all, json_type_array) ? real_of(json_object_array_get_idx(all, i))
                                                                     : real_at(all, cost_names[i]);
    return costs;
}

void set_costs(json_object *object, Costs costs)
{
    add_real(object, "seconds", seconds_in(costs));
    json_object *all = add_object(object, "costs");
    for (int i = 0; i < COST_COUNT; i++)
        add_real(all, cost_names[i], costs.seconds[i] > 0 ? costs.seconds[i] : 0);
}

void add_costs(Costs *sum, Costs more, double factor)
{
    for (int i = 0; i < COST_COUNT; i++)
        sum->seconds[i] += factor * more.seconds[i];
}

double seconds_in(Costs costs)
{
    double seconds = 0;
    for (int i = 0; i < COST_COUNT; i++)
        seconds += costs.seconds[i];
    return seconds;
}

const char *format_fault(Arena *arena, json_object *document, const char *format, int schema)
{
    const char *own = text_at(document, "format");
    if (strcmp(own, "heddle recording") == 0 && strcmp(format, own) != 0)
        return "is a recording; 'heddle profile --recording' makes a profile of it";
    if (strcmp(own, format) != 0)
        return arena_format(arena, "is no %s of Heddle's", strchr(format, ' ') + 1);
    if (number_at(document, "schema") != schema)
        return arena_format(arena, "has version %d of its format, and this Heddle reads version %d; make it again",
                            number_at(document, "schema"), schema);
    return NULL;
}

json_object *try_profile(Arena *arena, const char *path, const char **fault)
{
    json_object *profile;
    if ((*fault = parse_json_file(arena, path, "the profile", &profile)))
        return NULL;
    const char *lack = format_fault(arena, profile, PROFILE_FORMAT, PROFILE_SCHEMA);
    if (!lack && (!has_member(profile, "loops", json_type_array) || seconds_in(costs_at(profile)) <= 0))
        lack = "lacks its loops or its times";
    *fault = lack ? arena_format(arena, "'%s' %s", path, lack) : NULL;
    return lack ? NULL : profile;
}

json_object *read_profile(Arena *arena, const char *path)
{
    const char *fault;
    json_object *profile = try_profile(arena, path, &fault);
    if (!profile)
        fail(STATUS_FAULT, "%s", fault);
    return profile;
}

const char *digest_of_file(Arena *arena, const char *path)
{
    SCOPED_ARENA *own = arena_new();
    Contents contents = read_file(own, path);
    return contents.bytes ? arena_format(arena, "%016" PRIx64, hash_bytes(HASH_START, contents.bytes, contents.size))
                          : "";
}

static const char *three_digits(Arena *arena, double number, const char *unit)
{
    return arena_format(arena, "%.*f %s", number < 9.995 ? 2 : number < 99.95, number, unit);
}

const char *seconds_text(Arena *arena, double seconds)
{
    return seconds >= 0.9995      ? three_digits(arena, seconds, "s")
           : seconds >= 0.9995e-3 ? three_digits(arena, seconds * 1e3, "ms")
                                  : three_digits(arena, seconds * 1e6, "us");
}

const char *bytes_text(Arena *arena, double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    int unit = 0;
    for (; unit + 1 < COUNT(units) && bytes >= 999.5; unit++)
        bytes /= 1000;
    return unit ? three_digits(arena, bytes, units[unit]) : counted(arena, bytes, "byte");
}

const char *counted(Arena *arena, double count, const char *noun)
{
    return arena_format(arena, "%.0f %s%s", count, noun, count == 1 ? "" : "s");
}
