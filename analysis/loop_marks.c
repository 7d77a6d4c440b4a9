/* Pragmas and directives that say whether and where a loop may run in parallel. */
#include "analysis/assertions.h"

#include <stdio.h>
#include <string.h>

LLVMMetadataRef loop_property(LLVMContextRef context, const char *name)
{
    LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
    return LLVMMDNodeInContext2(context, &text, 1);
}

static bool has_property(BridgeLoop *loop, const char *name)
{
    LLVMValueRef end = bridge_loop_latch(loop) ? LLVMGetBasicBlockTerminator(bridge_loop_latch(loop)) : NULL;
    LLVMContextRef context = end ? LLVMGetValueContext(end) : NULL;
    LLVMValueRef list = end ? LLVMGetMetadata(end, LLVMGetMDKindIDInContext(context, "llvm.loop", 9)) : NULL;
    for (int i = 1; list && i < LLVMGetNumOperands(list); i++)
        if (operand(list, i) == LLVMMetadataAsValue(context, loop_property(context, name)))
            return true;
    return false;
}

bool is_kept_sequential(const Loop *loop)
{
    return has_property(loop->natural, SEQUENTIAL_PROPERTY);
}

bool is_kept_on_host(const Nest *nest)
{
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        if (assertion->kind == ASSERT_HOST_ONLY)
            return true;
    return false;
}

bool has_parallel_directive(const Program *program, const Extract *extract)
{
    Assertions all = assertions_on(program, extract);
    EACH (assertion, all)
        if (assertion->is_directive && assertion->kind != ASSERT_HOST_ONLY)
            return true;
    return false;
}

static bool is_left_unmarked(const Nest *nest)
{
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        if (assertion->kind != ASSERT_HOST_ONLY)
            return false;
    return nest->program->options.leaves_unmarked && !nest->is_for_host &&
           (!nest->program->has_regions || has_property(nest->extract->host_loop, OUTSIDE_PROPERTY));
}

void warn_of_disobedience(const Program *program, const Assertion *assertion, const char *why)
{
    if (assertion->promise && !program->options.only_analyze)
        fprintf(stderr, "%s: warning: the loop stays sequential despite `%s`: %s\n", assertion->promise,
                assertion->text, why);
}

void warn_if_promised(const Program *program, BridgeLoop *loop, const char *why)
{
    const Assertions *all = map_get(&program->assertions, bridge_loop_header(loop));
    for (int i = 0; all && i < all->count; i++)
        warn_of_disobedience(program, all->items[i], why);
}

bool check_pragmas(Nest *nest)
{
    bool is_kept = has_property(nest->extract->host_loop, SEQUENTIAL_PROPERTY);
    bool is_outside = has_property(nest->extract->host_loop, OUTSIDE_PROPERTY);
    EACH (loop, nest->loops)
        is_kept |= nest->keeps_conflicts && is_kept_sequential(loop);
    if (is_kept)
        add_blocker(nest, (Blocker){"pragma", "`#pragma heddle sequential` keeps it so", "remove the pragma"});
    else if (is_left_unmarked(nest))
        add_blocker(nest, (Blocker){"pragma", "it has no `parallel` directive",
                                    "give it one, or let Heddle look at all loops with `-fheddle-dvmh=all`"});
    else if (is_outside)
        add_blocker(nest, (Blocker){"pragma", "it lies outside every `#pragma heddle region`",
                                    "put that pragma before the loop, or before a block around it"});
    return is_kept || is_outside || is_left_unmarked(nest);
}
