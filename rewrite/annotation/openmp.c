/* OpenMP's clauses for a choice, and the directives for neighbouring choices. */
#include "rewrite/annotation/openmp.h"

#include <string.h>

static const char *operator_sign(const char *reduction)
{
    static const char *const signs[][2] = {{"sum", "+"},   {"product", "*"}, {"and", "&"},  {"or", "|"},  {"xor", "^"},
                                           {"min", "min"}, {"max", "max"},   {"all", "&&"}, {"any", "||"}};
    for (int i = 0; i < COUNT(signs); i++)
        if (strcmp(reduction, signs[i][0]) == 0)
            return signs[i][1];
    return NULL;
}

/* With `min` and `max`, Clang starts each copy at the largest finite number, and neither compiler keeps a NaN. */
static const char *identifier_for(Arena *arena, const Copy *copy)
{
    return copy->may_start_unbounded ? arena_format(arena, "heddle_%s%s", copy->drops_nan ? "f" : "", copy->reduction)
                                     : operator_sign(copy->reduction);
}

static enum CXTypeKind reduced_kind(const Copy *copy)
{
    CXType type = clang_getCanonicalType(clang_getNonReferenceType(type_of_variable(copy->variable)));
    while (type.kind == CXType_Pointer || is_array_type(type))
        type =
            clang_getCanonicalType(is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type));
    return type.kind;
}

static bool has_reducible_type(const Choice *choice, const Copy *copy)
{
    enum CXTypeKind kind = reduced_kind(copy);
    if (copy->may_start_unbounded)
        return kind == CXType_Float || kind == CXType_Double || kind == CXType_LongDouble;
    return kind != CXType_Enum || !is_cpp(choice->loop);
}

static const char *check_copy(const Annotator *annotator, const Choice *choice, const Copy *copy)
{
    Arena *arena = annotator->arena;
    const char *name = copy->variable->name;
    if (copy->is_out_of_reach)
        return check_threadprivate(annotator, copy);
    if (*copy->reduction && !operator_sign(copy->reduction))
        return arena_format(arena, "`%s` keeps the position of an extreme, and OpenMP has no reduction for that", name);
    if (*copy->reduction && !has_reducible_type(choice, copy))
        return arena_format(arena, "OpenMP has no reduction for the type of `%s`", name);
    if (copy->last && has_const_part(type_of_variable(copy->variable)))
        return arena_format(arena, "`%s` has a `const` member, which `lastprivate` could not assign", name);
    /* Clang 22 gives `lastprivate(conditional:)` the value of an earlier, longer run of the loop. */
    if (copy->last == LAST_SOMETIMES)
        return arena_format(arena,
                            "`%s` keeps the value of the last iteration that sets it, and Clang miscompiles "
                            "`lastprivate(conditional:)`",
                            name);
    if (copy->is_induction && !*copy->step)
        return arena_format(arena, "`%s` does not grow by a fixed step, as OpenMP's `linear` needs", name);
    return NULL;
}

/* The innermost loop stays whole for the vectorizer, unless those around it are too short for a team. */
static int collapsed_depth(Arena *arena, const Choice *choice)
{
    enum { FEW_TRIPS = 16 };
    bool can_collapse = !choice->leaves_counter;
    EACH (copy, choice->copies)
        can_collapse &= !copy.last && !copy.is_induction;
    int depth = 1;
    int64_t start, bound, trips = 1;
    while (can_collapse && depth < choice->band.count && depth < number_at(choice->plan, "collapse")) {
        const Head *outer = &choice->band.items[depth - 1];
        bool is_short = outer->step && is_constant(outer->start, &start) && is_constant(outer->bound, &bound) &&
                        (trips *= (bound - start) / outer->step) < FEW_TRIPS;
        if (!outer->is_plain || !choice->band.items[depth].is_plain ||
            (!is_short && !holds_loops(arena, choice->band.items[depth].body)))
            break;
        depth++;
    }
    return depth;
}

const char *idle_threads_conflict(const Annotator *annotator)
{
    static const char *const conflicts[][2] = {
        {" fork daemon ", "whose child would wait for threads that it lacks"},
        {" sigprocmask pthread_sigmask ", "and idle threads would take the signals that it blocks"},
        {" pthread_exit thrd_exit ", "and idle threads would keep the process alive"}};
    EACH (entity, annotator->tree->entities)
        for (int i = 0; i < COUNT(conflicts) && !is_variable(entity) && entity->uses.count; i++)
            if (is_named_in(annotator->arena, conflicts[i][0], entity) && !definition_of(entity))
                return arena_format(annotator->arena, "the program calls `%s`, %s", entity->name, conflicts[i][1]);
    return NULL;
}

static bool is_constexpr(Arena *arena, const Node *function)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function->cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    const char *head = text_from_clang(arena, clang_getCursorPrettyPrinted(function->cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    return strstr(head, "constexpr ") || strstr(head, "consteval ");
}

const char *fit_openmp(Annotator *annotator, Choice *choice)
{
    Arena *arena = annotator->arena;
    const Node *function = function_around(choice->loop);
    if (function && is_constexpr(arena, function))
        return "a `constexpr` function may have no OpenMP directive";
    const char *reason = choice->is_pipeline ? check_pipeline(arena, choice) : NULL;
    EACH (copy, choice->copies)
        reason = reason ? reason : check_copy(annotator, choice, &copy);
    if (!reason && choice->leaves_counter &&
        (!text_of(choice->loop->children.items[0]) || !text_of(choice->loop->children.items[1])))
        reason = "its counter is used after it, and is set or tested inside a macro";
    choice->depth = choice->is_pipeline ? 2 : collapsed_depth(arena, choice);
    JsonList band = list_at(arena, choice->plan, "band");
    bool needs_original = is_true_at(choice->plan, "needs_original");
    for (int i = 0; i < choice->depth; i++)
        needs_original |= !is_true_at(band.items[i], "counted_without_guards");
    choice->keeps_original = needs_original && choice->conditions.count;
    return reason;
}

typedef struct {
    Strings openings; /* such as "reduction(+:" */
    LIST(Strings) items;
} Clauses;

static void add_item(Arena *arena, Clauses *clauses, const char *opening, const char *item)
{
    int index = 0;
    while (index < clauses->openings.count && strcmp(clauses->openings.items[index], opening) != 0)
        index++;
    if (index == clauses->openings.count) {
        PUSH(arena, clauses->openings, opening);
        PUSH(arena, clauses->items, (Strings){0});
    }
    PUSH(arena, clauses->items.items[index], item);
}

/* A team of one, which runs where the conditions fail, must see a scratch array as the original loop would. Without
 * iterations, `lastprivate` alone leaves its variable undefined. */
static void add_private(Arena *arena, Clauses *clauses, const Choice *choice, const Copy *copy)
{
    const char *name = copy->variable->name;
    bool is_aggregate = is_array_variable(copy->variable) || type_of_variable(copy->variable).kind == CXType_Record;
    bool copies_in =
        copy->copies_in || copy->last || (is_aggregate && choice->conditions.count && !choice->keeps_original);
    if (copies_in)
        add_item(arena, clauses, "firstprivate(", name);
    if (copy->last)
        add_item(arena, clauses, "lastprivate(", name);
    if (!copies_in)
        add_item(arena, clauses, "private(", name);
}

/* Whether one end of an inner loop moves with the counter, so that equal shares of rows are unequal work. */
static bool is_triangular(Arena *arena, const Choice *choice)
{
    const Head *root = &choice->band.items[0];
    Nodes all = nodes_in(arena, root->body);
    EACH (node, all) {
        Head inner;
        if (is_loop(node) && !read_head(arena, node, &inner) &&
            names(inner.start, root->counter) != names(inner.bound, root->counter))
            return true;
    }
    return false;
}

static const char *clauses_of(Arena *arena, const Choice *choice)
{
    Clauses clauses = {0};
    if (choice->depth > 1)
        add_item(arena, &clauses, choice->is_pipeline ? "ordered(" : "collapse(",
                 arena_format(arena, "%d", choice->depth));
    if (choice->is_pipeline || is_triangular(arena, choice))
        add_item(arena, &clauses, "schedule(", choice->is_pipeline ? "static, 1" : "static, 4");
    EACH (copy, choice->copies) {
        bool counts = false;
        for (int i = 1; i < choice->depth; i++)
            counts |= !choice->is_pipeline && choice->band.items[i].counter == copy.variable;
        if (!counts && !copy.is_out_of_reach && !copy.is_induction && !*copy.reduction)
            add_private(arena, &clauses, choice, &copy);
    }
    if (choice->leaves_counter)
        add_item(arena, &clauses, "lastprivate(", choice->band.items[0].counter->name);
    EACH (copy, choice->copies)
        if (*copy.reduction)
            add_item(arena, &clauses, arena_format(arena, "reduction(%s:", identifier_for(arena, &copy)),
                     arena_format(arena, "%s%s", copy.variable->name, copy.section));
    const char *text = "";
    for (int i = 0; i < clauses.openings.count; i++)
        text = arena_format(arena, "%s %s%s)", text, clauses.openings.items[i],
                            strings_join(arena, &clauses.items.items[i], ", "));
    EACH (copy, choice->copies)
        if (copy.is_induction)
            text = arena_format(arena, "%s linear(%s:%s)", text, copy.variable->name, copy.step);
    return text;
}

const char *words_of_openmp(Arena *arena, const Choice *choice)
{
    return arena_format(arena, "parallel simd %s %s", clauses_of(arena, choice),
                        choice->is_pipeline ? "depend(sink) depend(source)" : "");
}

/* Whether lanes may take the iterations: they must be independent whatever the conditions say, and need only scalars.
 * Clang gives all lanes the same memory for what the body declares. */
static bool suits_lanes(Arena *arena, const Choice *choice)
{
    bool suits = !choice->is_pipeline && choice->depth == 1 && !choice->leaves_counter &&
                 !is_true_at(choice->plan, "calls") && !is_true_at(choice->plan, "own_storage") &&
                 !holds_loops(arena, choice->band.items[0].body) &&
                 (!choice->conditions.count || choice->keeps_original);
    EACH (copy, choice->copies)
        suits &= !is_array_variable(copy.variable) && type_of_variable(copy.variable).kind != CXType_Record &&
                 !*copy.section && !copy.is_out_of_reach && !copy.is_induction && !copy.copies_in && !copy.last;
    return suits;
}

/* No clause may name a `threadprivate` variable, and it may count no loop of a directive. */
static bool needs_threadprivate_of(const Choice *inner, const Choice *outer)
{
    EACH (copy, outer->copies)
        if (copy.is_out_of_reach && (copy_of(inner, copy.variable) || inner->band.items[0].counter == copy.variable))
            return true;
    return false;
}

static void add_inner_simd(Annotator *annotator, const Choice *outer)
{
    Arena *arena = annotator->arena;
    Nodes all = nodes_in(arena, outer->band.items[outer->depth - 1].body);
    EACH (node, all) {
        const char *reason;
        const Choice *inner = node->kind == CXCursor_ForStmt ? match_plan(annotator, node, &reason) : NULL;
        if (inner && !inner->conditions.count && suits_lanes(arena, inner) && !needs_threadprivate_of(inner, outer))
            add_before(arena, node, IN_PLACE, arena_format(arena, "#pragma omp simd%s", clauses_of(arena, inner)));
    }
}

/* Whether what `later` tests has the same value before `earlier` as after it. */
static bool leaves_test_alone(Arena *arena, const Choice *earlier, const Choice *later)
{
    Strings loads = texts_at(arena, later->plan, "loads"), fixed = texts_at(arena, earlier->plan, "fixed_loads");
    Strings globals = texts_at(arena, earlier->plan, "globals_of_callees");
    EACH (variable, later->mentioned) {
        if (!is_array_variable(variable) && may_change(arena, earlier->loop, variable))
            return false;
        bool is_sheltered = clang_getCursorLinkage(variable->cursor) == CXLinkage_Internal &&
                            !strings_contain(&globals, variable->name);
        EACH (name, variable->uses)
            is_sheltered = is_sheltered && unary_operator(name->parent) != CXUnaryOperator_AddrOf && !is_cpp(name);
        if (is_sheltered)
            PUSH(arena, fixed, variable->name);
    }
    EACH (load, loads)
        if (!strings_contain(&fixed, load))
            return false;
    return true;
}

/* A pipeline that is skipped has no barrier, so the next loop could change its bounds while a thread tests them. */
static bool can_join(Arena *arena, Choices team, const Choice *next)
{
    bool can = are_adjacent(LAST(team)->loop, next->loop) && !next->keeps_original && !next->leaves_counter;
    bool has_test = next->conditions.count || *next->worth;
    EACH (earlier, team)
        can = can && !earlier->is_pipeline && !earlier->keeps_original && !earlier->leaves_counter &&
              (!has_test || leaves_test_alone(arena, earlier, next));
    return can;
}

/* The team's `if` clause: all its guards must hold, and some loop must be worth it. */
static const char *if_clause(Arena *arena, Choices team, const char *modifier)
{
    Strings all = {0}, worths = {0};
    bool is_always_worth = false;
    EACH (choice, team) {
        is_always_worth |= !*choice->worth;
        strings_add_once(arena, &worths, choice->worth);
    }
    if (!is_always_worth)
        PUSH(arena, all, arena_format(arena, worths.count > 1 ? "(%s)" : "%s", strings_join(arena, &worths, " || ")));
    EACH (choice, team)
        EACH (condition, choice->conditions)
            strings_add_once(arena, &all, choice->keeps_original ? NULL : condition);
    return all.count ? arena_format(arena, " if(%s%s)", modifier, strings_join(arena, &all, " && ")) : "";
}

/* A counter cannot be `firstprivate`, so a loop without iterations must not reach its `lastprivate`. */
static void skip_if_empty(Arena *arena, Node *loop)
{
    add_before(arena, loop, IN_PLACE, arena_format(arena, "if (%s) {", text_of(loop->children.items[1])));
    add_after(arena, loop, IN_PLACE, "}");
    add_statement_before(arena, loop, IN_PLACE, arena_format(arena, "%s;", text_of(loop->children.items[0])));
}

static void write_team(Annotator *annotator, Choices team)
{
    Arena *arena = annotator->arena;
    EACH (choice, team) {
        bool has_lanes = suits_lanes(arena, choice);
        add_inner_simd(annotator, choice);
        if (choice->is_pipeline)
            add_pipeline(arena, choice);
        add_before(arena, choice->loop, IN_PLACE,
                   arena_format(arena, "#pragma omp %sfor%s%s%s", team.count == 1 ? "parallel " : "",
                                has_lanes ? " simd" : "", clauses_of(arena, choice),
                                team.count == 1 ? if_clause(arena, team, has_lanes ? "parallel: " : "") : ""));
        if (choice->is_pipeline)
            skip_empty_pipeline(arena, choice);
    }
    Choice *first = team.items[0];
    if (team.count > 1)
        add_block(arena, first->loop, LAST(team)->loop, IN_PLACE,
                  arena_format(arena, "#pragma omp parallel%s", if_clause(arena, team, "")));
    if (first->leaves_counter)
        skip_if_empty(arena, first->loop);
    if (first->keeps_original)
        add_guard(arena, first->loop, first->conditions);
}

void write_openmp(Annotator *annotator)
{
    declare_threadprivates(annotator);
    Choices team = {0};
    EACH (choice, annotator->choices) {
        if (team.count && !can_join(annotator->arena, team, choice)) {
            write_team(annotator, team);
            team = (Choices){0};
        }
        PUSH(annotator->arena, team, choice);
    }
    if (team.count)
        write_team(annotator, team);
}
