/* Which loops are blocks: the outermost that are launched, and of the rest the outermost that have a footprint and no
 * block inside.
 *
 * The list has a line for each function with blocks: a `+` or a `-` for each of its loops, a space, and its symbol. */
#include "analysis/assertions.h"
#include "analysis/effects.h"
#include "analysis/names.h"
#include "transform/debug/blocks.h"
#include "transform/extract.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(BridgeLoop *) Loops;

typedef struct {
    ComparedBlocks *blocks;
    LLVMValueRef function;
    BridgeFlow *flow;
    Loops loops; /* as in the source */
} Host;

static Host host_of(ComparedBlocks *blocks, LLVMValueRef function)
{
    Arena *arena = blocks->program->arena;
    Host host = {blocks, function, flow_of(arena, function)};
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(host.flow, block);
        if (loop && bridge_loop_header(loop) == block)
            PUSH(arena, host.loops, loop);
    }
    return host;
}

/* The nest with its sections, or NULL. The analysis finds those only for a program with spans. */
static Nest *nest_with_sections(Arena *arena, const Host *host, BridgeLoop *loop,
                                Nest *(*analyze)(Arena *, Program *, const Extract *))
{
    Program *program = host->blocks->program;
    Extract *extract = extract_loop(arena, program, host->blocks->canonicalizer, host->flow, loop);
    bool has_spans = program->surroundings.has_spans;
    program->surroundings.has_spans = true;
    Nest *nest = extract ? analyze(arena, program, extract) : NULL;
    program->surroundings.has_spans = has_spans;
    return nest && !nest->blockers.count ? nest : NULL;
}

/* A pipeline over steps of time would leave only the last of them to be compared. */
static bool steps_in_time(const Nest *nest)
{
    EACH (section, nest->sections)
        if (section.writes && section.slope)
            return false;
    return nest->verdict == VERDICT_PIPELINE;
}

/* The build that has chosen the loop analyses it afresh, since planning changes an extract. */
static void add_block(const Host *host, int number)
{
    SCOPED_ARENA *arena = arena_new();
    Program *program = host->blocks->program;
    Nest *nest = nest_with_sections(arena, host, host->loops.items[number], analyze_nest);
    nest = nest ? nest : nest_with_sections(arena, host, host->loops.items[number], analyze_accesses);
    isl_ctx_reset_error(program->isl);
    isl_ctx_set_max_operations(program->isl, 0);
    add_compared_block(host->blocks, host->loops.items[number],
                       arena_format(program->arena, "%s#%d", symbol_name(host->function), number), nest);
}

static bool runs_loops(Arena *arena, Map *seen, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (!has_known_body(callee) || !map_mark(arena, seen, callee))
        return false;
    BridgeFlow *flow = flow_of(arena, callee);
    EACH_BLOCK (block, callee) {
        if (bridge_loop_of(flow, block))
            return true;
        EACH_INSTRUCTION (instruction, block)
            if (runs_loops(arena, seen, instruction))
                return true;
    }
    return false;
}

static bool may_hold_blocks(Arena *arena, const Host *host, BridgeLoop *loop)
{
    Map seen = {0};
    BasicBlocks parts = blocks_in(loop);
    EACH (part, parts) {
        if (map_get(&host->blocks->inside, part))
            return true;
        EACH_INSTRUCTION (instruction, part)
            if (runs_loops(arena, &seen, instruction))
                return true;
    }
    return false;
}

/* Makes the loop a block if it is launched, or with `is_sequential` if it is fit to be one all the same. */
static bool choose(const Host *host, int number, bool is_sequential)
{
    SCOPED_ARENA *arena = arena_new();
    BridgeLoop *loop = host->loops.items[number];
    if (map_get(&host->blocks->inside, bridge_loop_header(loop)) ||
        (is_sequential && may_hold_blocks(arena, host, loop)))
        return false;
    Nest *nest = nest_with_sections(arena, host, loop, is_sequential ? analyze_accesses : analyze_nest);
    if (!nest || (!is_sequential && (steps_in_time(nest) || !plan_nest(nest)->rank)))
        return false;
    add_block(host, number);
    return true;
}

/* Code that is not optimized gets no launches, but can be compared. */
static bool has_canonical_form(const ComparedBlocks *blocks, LLVMValueRef function)
{
    if (!has_attribute(function, "optnone") || has_attribute(function, "naked"))
        return !reason_to_leave(function);
    canonicalize(blocks->canonicalizer, function);
    return true;
}

static void choose_all(ComparedBlocks *blocks, Values functions, FILE *list)
{
    EACH (function, functions) {
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage || !has_canonical_form(blocks, function))
            continue;
        Host host = host_of(blocks, function);
        char *marks = memset(NEW_ARRAY(blocks->program->arena, char, host.loops.count + 1), '-', host.loops.count);
        for (int is_sequential = 0; is_sequential < 2; is_sequential++)
            for (int i = 0; i < host.loops.count; i++)
                if (choose(&host, i, is_sequential))
                    marks[i] = '+';
        if (strchr(marks, '+'))
            fprintf(list, "%s %s\n", marks, symbol_name(function));
    }
}

/* Returns how the program differs from the list's line, or NULL. */
static const char *follow_line(ComparedBlocks *blocks, char *line, bool is_whole_program)
{
    Arena *arena = blocks->program->arena;
    const char *marks = strsep(&line, " "), *symbol = line ? strsep(&line, "\n") : "";
    LLVMValueRef function = LLVMGetNamedFunction(blocks->program->module, symbol);
    if (!function || LLVMIsDeclaration(function))
        return is_whole_program ? arena_format(arena, "it has no function `%s`", readable_symbol(arena, symbol)) : NULL;
    if (reason_to_leave(function))
        canonicalize(blocks->canonicalizer, function);
    Host host = host_of(blocks, function);
    if (host.loops.count != (int)strlen(marks))
        return arena_format(arena, "its `%s` has %d loop%s, and not %zu", function_name(arena, function),
                            host.loops.count, host.loops.count == 1 ? "" : "s", strlen(marks));
    for (int i = 0; i < host.loops.count; i++)
        if (marks[i] == '+' && bridge_loop_is_simplified(host.loops.items[i]))
            add_block(&host, i);
    return NULL;
}

static void follow_all(ComparedBlocks *blocks, FILE *list, bool is_whole_program)
{
    char *line = NULL;
    const char *mismatch = NULL;
    for (size_t size = 0; !mismatch && getline(&line, &size, list) > 0;)
        mismatch = follow_line(blocks, line, is_whole_program);
    free(line);
    if (mismatch)
        bridge_error(
            blocks->program->module,
            arena_format(
                blocks->program->arena,
                "%s is not the program that it is to be compared with: %s. The level 'writes' shows where the two part",
                blocks->program->options.is_reference ? "the reference" : "this", mismatch));
}

void find_compared_blocks(ComparedBlocks *blocks, Values functions, bool is_whole_program)
{
    Program *program = blocks->program;
    const Options *options = &program->options;
    FILE *list = fopen(options->block_list, options->chooses_blocks ? "a" : "r");
    if (list && options->chooses_blocks)
        choose_all(blocks, functions, list);
    else if (list)
        follow_all(blocks, list, is_whole_program);
    drop_noted_subscripts(program->module);
    if (!list || fclose(list) != 0)
        bridge_error(program->module, arena_format(program->arena, "cannot use the list of blocks '%s': %s",
                                                   options->block_list, strerror(errno)));
}
