/* The findings: what was learnt about each source loop, as the JSON that users and tools read. */
#ifndef HEDDLE_ANALYSIS_FINDINGS_H
#define HEDDLE_ANALYSIS_FINDINGS_H

#include "analysis/nest.h"

#include <json-c/json.h>

enum { FINDINGS_SCHEMA = 1 };

typedef struct {
    Arena *arena;
    json_object *document, *loops, *functions;
    Map entries; /* BridgeLoop or function -> its entry */
    json_object *ids;
} Findings;

/* The findings last as long as the arena. */
Findings *findings_new(Arena *arena);

/* Adds the entry for a loop of `function`, after those of the loops around it. It starts as sequential. */
json_object *add_loop_entry(Findings *findings, LLVMValueRef function, BridgeLoop *loop);

/* Fills an entry in from the analysis of its loop. */
void describe_nest(json_object *entry, Nest *nest);

/* Adds what is known of the program beyond its loops, once all of those have entries. */
void describe_program(Findings *findings, Program *program);

/* The entry of a function, which is made if need be. */
json_object *function_entry(Findings *findings, LLVMValueRef function);

/* Gives an entry to each function of the user's, and adds its traits, calls and aliases (function_table.c). */
void describe_functions(Findings *findings, Program *program);

/* Adds the keys `file`, `line` and `column`. */
void add_position(json_object *object, Position position);
void add_entry_blocker(json_object *entry, Arena *arena, Blocker blocker);
void add_decision(Findings *findings, json_object *entry, const char *runs_on, const char *why);

#endif
