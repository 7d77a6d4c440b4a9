/* The profile of a run, as docs/profiling.md describes its file. */
#ifndef HEDDLE_TOOLCHAIN_PROFILES_PROFILE_H
#define HEDDLE_TOOLCHAIN_PROFILES_PROFILE_H

#include "support/profile.h"
#include "toolchain/system/json_file.h"

#define DEFAULT_PROFILE "heddle-profile.json"

/* The kinds of time, in the order that a recording has them. */
typedef enum { USEFUL, SEQUENTIAL, IMBALANCE, COMMUNICATION, TRANSFERS, LAUNCHING, COST_COUNT } Cost;

extern const char *const cost_names[COST_COUNT];

typedef struct {
    double seconds[COST_COUNT];
} Costs;

/* The member `costs`, as an object by names or as a recording's array. */
Costs costs_at(json_object *object);
/* Sets `seconds` and `costs`. */
void set_costs(json_object *object, Costs costs);
void add_costs(Costs *sum, Costs more, double factor);
double seconds_in(Costs costs);

/* 0 for what is missing, negative or no finite number. */
double real_of(json_object *value);
double real_at(json_object *object, const char *key);
/* With six digits. */
void add_real(json_object *object, const char *key, double number);

/* Why a document is not one of that format and schema, as words that follow its name; or NULL. */
const char *format_fault(Arena *arena, json_object *document, const char *format, int schema);

/* NULL, with the `fault` in words, unless the file holds a profile. */
json_object *try_profile(Arena *arena, const char *path, const char **fault);
/* Ends the process instead. */
json_object *read_profile(Arena *arena, const char *path);

/* Of a file's contents, by which a profile knows that it has changed. "" if it cannot be read. */
const char *digest_of_file(Arena *arena, const char *path);

/* As in `1.25 s`, `340 ms` and `12.0 MB`. */
const char *seconds_text(Arena *arena, double seconds);
const char *bytes_text(Arena *arena, double bytes);
/* As in `1 rank` and `2 ranks`. */
const char *counted(Arena *arena, double count, const char *noun);

#endif
