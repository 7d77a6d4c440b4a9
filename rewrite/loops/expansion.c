/* expand-array and privatize-array: give each iteration a scratch array of its own. */
#include "rewrite/loops/counters.h"
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"
#include "rewrite/loops/scratch.h"

#include <string.h>

enum { LARGEST_ON_STACK = 64 << 10, LARGEST_EXPANSION = 1 << 30 };

static void require_steady(RewriteJob *job, const Syntax *length, const Syntax *loop)
{
    Touches effects = effects_of(job, length);
    EACH (touch, effects)
        if (touch.writes || !touch.variable || touch.variable->is_assigned ||
            (touch.variable->escapes && !clang_isConstQualifiedType(declared_type(touch.variable))))
            refuse_at(job, length, "the length `%s` may have changed since the array was made", quoted(job, length));
    require_same_meaning(job, length, child_of(loop, -1));
    require_same_meaning(job, length, loop);
}

/* The number of elements in `malloc(n * sizeof *p)` or `calloc(n, sizeof *p)`. */
static const Syntax *allocated_length(RewriteJob *job, const Entity *pointer)
{
    const Syntax *call = allocation_of(pointer), *product = bare(child_of(call, 1));
    bool is_calloc = calls_library(call, "calloc");
    for (int i = 0; i < 2 && (is_calloc || binary_kind(product) == CXBinaryOperator_Mul); i++) {
        const Syntax *pair = is_calloc ? call : product;
        int64_t width;
        if (integer_constant(child_of(pair, is_calloc + !i), &width) &&
            width == clang_Type_getSizeOf(clang_getPointeeType(declared_type(pointer))))
            return child_of(pair, is_calloc + i);
    }
    refuse_at(job, call, "the size of `%s` is not a number of elements times their size", pointer->name);
}

/* An allocation may be empty, but an array may not. */
static const char *positive_length(RewriteJob *job, const Syntax *length)
{
    int64_t constant;
    const char *text = operand_text(job, phrase_of(job, length), BINDS_AS_SUM);
    return integer_constant(length, &constant) && constant > 0
               ? text
               : arena_format(job->arena, "%s > 0 ? %s : 1", text, text);
}

/* Declares `declarator` with the array's type, in the words of the array's own declaration. */
static const char *declared_like(RewriteJob *job, const Entity *array, const Syntax *loop, const char *declarator)
{
    const Syntax *declaration = array->declaration;
    CXType type = clang_getCursorType(declaration->cursor);
    if (allocation_of(array)) {
        const Syntax *length = allocated_length(job, array);
        int64_t constant;
        require_steady(job, length, loop);
        if (job->tree->is_cpp && !integer_constant(length, &constant))
            refuse_at(job, length, "C++ has no arrays of the length `%s`", quoted(job, length));
        if (!initializer_of(declaration) && !is_safe_to_evaluate(length, NULL))
            refuse_at(job, length, "`%s` may not be valid where nothing was allocated", quoted(job, length));
        return declared_as(job, spelling_of_type(job, clang_getPointeeType(type), declaration),
                           arena_format(job->arena, "%s[%s]", declarator, positive_length(job, length)));
    }
    EACH (part, declaration->children)
        if (part != initializer_of(declaration))
            require_steady(job, part, loop);
    return declared_with_lengths(job, declaration, 0, declarator);
}

static void remove_if_unused(RewriteJob *job, const Entity *array, const Syntax *loop)
{
    bool is_needed = initializer_of(array->declaration) != NULL || allocation_of(array);
    EACH (use, array->uses)
        is_needed |= !is_within(use, loop);
    if (!is_needed)
        remove_declaration_if_possible(job, array);
}

static void check_candidate(RewriteJob *job, void *node)
{
    const Syntax *use = node;
    require_scratch(job, use->entity, chosen_loop(job));
}

/* `::t` and `space::t` would pass over a new declaration of `t`. */
static bool is_named_plainly(const Syntax *use)
{
    return clang_equalLocations(clang_getCursorLocation(use->cursor),
                                clang_getRangeStart(clang_getCursorExtent(use->cursor)));
}

/* The arrays that the loop writes, that the job allows, and that are scratch. */
static Entities scratch_arrays(RewriteJob *job, Syntax *loop)
{
    const Syntax *body = child_of(loop, -1);
    json_object *entry = checked_findings(job, loop);
    Touches effects = effects_of(job, body);
    Nodes suspects = {0}, others = {0};
    Map seen = {0};
    EACH (touch, effects) {
        const Entity *array = touch.pointer ? variable_named_by(touch.pointer) : touch.variable;
        if (!touch.writes || !array || (!touch.pointer && !is_array_type(declared_type(array))) ||
            !mentions(body, array) || is_within(array->declaration, loop) || !may_choose(job, array) ||
            !map_mark(job->arena, &seen, array))
            continue;
        if (lists_name(job->arena, entry, "dependences", array->name))
            PUSH(job->arena, suspects, array->uses.items[0]);
        else if (job->arguments.count || job->at->entity == array ||
                 lists_name(job->arena, entry, "private", array->name) ||
                 lists_name(job->arena, entry, "lastprivate", array->name))
            PUSH(job->arena, others, array->uses.items[0]);
    }
    EACH (other, others)
        PUSH(job->arena, suspects, other);
    attempt_each(job, check_candidate, suspects, true, "the iterations of the loop share no array that they write");
    Entities arrays = {0};
    EACH (use, suspects)
        if (job->arguments.count ? (check_candidate(job, use), true) : is_scratch(job, use->entity, loop))
            PUSH(job->arena, arrays, use->entity);
    EACH (array, arrays)
        EACH (use, array->uses) {
            if (is_within(use, loop) && !is_within(use, body))
                refuse_at(job, use, "the head of the loop uses `%s`", array->name);
            if (is_within(use, body) && !is_named_plainly(use))
                refuse_at(job, use, "`%s` is named with its scope here", array->name);
        }
    return arrays;
}

void privatize_arrays(RewriteJob *job)
{
    Syntax *loop = chosen_loop(job);
    Entities arrays = scratch_arrays(job, loop);
    Strings declarations = {0};
    long long total = 0;
    EACH (array, arrays) {
        long long size = clang_Type_getSizeOf(declared_type(array));
        total += size;
        if (allocation_of(array) || size <= 0 || total > LARGEST_ON_STACK)
            refuse_at(job, loop, "`%s` may be too large for the stack; 'expand-array' puts it on the heap",
                      array->name);
        PUSH(job->arena, declarations, arena_format(job->arena, "%s;", declared_like(job, array, loop, array->name)));
        remove_if_unused(job, array, loop);
        add_to_title(job, "Give each iteration its own", array->name);
    }
    begin_body_with(job, child_of(loop, -1), strings_join(job->arena, &declarations, "\n"));
}

static void require_plain_heap(RewriteJob *job, const Entity *array)
{
    static const char *const called[] = {"calloc", "abort", "free"};
    for (int i = 0; i < COUNT(called); i++) {
        bool is_own = is_macro(job->tree, called[i]);
        EACH (declaration, job->tree->root->children)
            is_own |= body_of_function(declaration->entity) && strcmp(declaration->entity->name, called[i]) == 0;
        if (is_own)
            refuse_at(job, NULL, "the program has a `%s` of its own", called[i]);
    }
    CXType type = declared_type(array);
    if (clang_Type_getAlignOf(allocation_of(array) ? clang_getPointeeType(type) : type) >
        (long long)_Alignof(max_align_t))
        refuse_at(job, array->declaration, "`calloc` does not align memory as `%s` needs it", array->name);
}

static void include_stdlib(RewriteJob *job)
{
    int place = offset_after_includes(job->tree->text);
    if (!is_macro(job->tree, "EXIT_FAILURE"))
        replace_text(job, place, place, "#include <stdlib.h>\n");
}

/* The number of iterations, or 1 if there are none. */
static const char *row_count(RewriteJob *job, const Counted *counted, long long row_size)
{
    const Syntax *low = counted->step > 0 ? counted->first : counted->bound;
    const Syntax *high = counted->step > 0 ? counted->bound : counted->first;
    Phrase start = loop_end_phrase(job, low, 0), end = loop_end_phrase(job, high, 0);
    Phrase count = start.is_number ? loop_end_phrase(job, high, counted->includes_bound - start.number)
                                   : combined(job, combined(job, end, '-', start), '+',
                                              number_phrase(job, counted->includes_bound));
    int64_t last;
    bool is_constant = is_constant_sum(sum_plus(counted->greatest, -1, counted->least), &last);
    if (is_constant && last >= 0 && row_size > 0 && last >= LARGEST_EXPANSION / row_size)
        refuse_at(job, counted->loop, "the expanded array would take more than 1 GiB");
    if (is_constant && last >= 0)
        return count.text;
    return arena_format(job->arena, "%s > %s ? %s : 1", operand_text(job, end, BINDS_AS_SUM),
                        operand_text(job, start, BINDS_AS_SUM), count.text);
}

void expand_arrays(RewriteJob *job)
{
    Arena *arena = job->arena;
    Syntax *loop = chosen_loop(job);
    Counted counted = counted_loop(job, loop);
    require_no_jumps(job, loop, true);
    if (counted.step != 1 && counted.step != -1)
        refuse_at(job, loop, "the loop does not step by one");
    Entities arrays = scratch_arrays(job, loop);
    Phrase counter = name_phrase(counted.counter->name), first = loop_end_phrase(job, counted.first, 0);
    int64_t least;
    Phrase row = counted.step > 0                                       ? combined(job, counter, '-', first)
                 : is_constant_sum(counted.least, &least) && least == 0 ? counter
                                                                        : combined(job, first, '-', counter);
    Strings before = {0}, after = {0};
    EACH (array, arrays) {
        require_plain_heap(job, array);
        const char *name = fresh_name(job, arena_format(arena, "%s_rows", array->name));
        const char *cast = job->tree->is_cpp ? arena_format(arena, "(decltype(%s))", name) : "";
        const char *rows =
            row_count(job, &counted, allocation_of(array) ? 0 : clang_Type_getSizeOf(declared_type(array)));
        PUSH(arena, before,
             arena_format(arena, "%s = %scalloc(%s, sizeof *%s);\nif (!%s)\n%sabort();",
                          declared_like(job, array, loop, arena_format(arena, "(*%s)", name)), cast, rows, name, name,
                          deeper(job, "")));
        PUSH(arena, after, arena_format(arena, "free(%s);", name));
        EACH (use, array->uses) {
            if (!is_within(use, loop))
                continue;
            if (local_named(use, counted.counter->name) != counted.counter)
                refuse_at(job, use, "another `%s` hides the counter here", counted.counter->name);
            require_same_meaning(job, counted.first, use);
            replace_expression(job, use, name_phrase(arena_format(arena, "%s[%s]", name, row.text)));
        }
        remove_if_unused(job, array, loop);
        add_to_title(job, "Add a row for each iteration to", array->name);
    }
    surround_statement(job, loop, strings_join(arena, &before, "\n"), strings_join(arena, &after, "\n"));
    include_stdlib(job);
}
