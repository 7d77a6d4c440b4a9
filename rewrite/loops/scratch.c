#include "rewrite/loops/scratch.h"

#include "rewrite/loops/counters.h"
#include "rewrite/loops/layout.h"

enum { HIGHEST_RANK = 3, MOST_BOXES = 32 };

/* Elements that are certain to have been written. */
typedef struct {
    Sum low[HIGHEST_RANK], high[HIGHEST_RANK];
} Box;

typedef struct {
    RewriteJob *job;
    const Entity *array;
    const Syntax *loop;
    int rank;
    CXType element;
    LIST(Box) boxes;
    Touches since;                           /* what may happen from the writes in question until the read */
    const Counted *sweeps[HIGHEST_RANK + 1]; /* the loops around those writes */
    int depth;
} Cover;

static bool is_about(const Cover *cover, const Touch *touch)
{
    return touch->variable == cover->array ? is_array_type(declared_type(cover->array))
                                           : variable_named_by(touch->pointer) == cover->array;
}

static void add_box(Cover *cover, Box box)
{
    for (int i = 0; i < cover->rank; i++)
        if (!is_fixed_sum(cover->job, box.low[i], cover->since) || !is_fixed_sum(cover->job, box.high[i], cover->since))
            return;
    if (cover->boxes.count < MOST_BOXES)
        PUSH(cover->job->arena, cover->boxes, box);
}

/* Each loop must sweep one subscript, or else it might not run although the box is not empty. */
static void add_store(Cover *cover, const Touch *store)
{
    Box box;
    int swept[HIGHEST_RANK + 1] = {0};
    for (int i = 0; i < cover->rank; i++) {
        box.low[i] = box.high[i] = sum_of(cover->job, store->path.items[i].index);
        Sum subscript = box.low[i], multiplier;
        for (int k = 0; k < cover->depth; k++) {
            const Counted *sweep = cover->sweeps[k];
            Sum rest = split_sum(subscript, sweep->unknown, &multiplier);
            int64_t factor;
            if (!is_constant_sum(multiplier, &factor) || (factor != 1 && factor != -1))
                continue;
            swept[k]++;
            box.low[i] = sum_plus(rest, factor, factor > 0 ? sweep->least : sweep->greatest);
            box.high[i] = sum_plus(rest, factor, factor > 0 ? sweep->greatest : sweep->least);
        }
    }
    for (int k = 0; k < cover->depth; k++)
        if (swept[k] != 1)
            return;
    add_box(cover, box);
}

static void add_memset(Cover *cover, const Syntax *call)
{
    Sum bytes = sum_of(cover->job, child_of(call, 3));
    const Syntax *size = bare(child_of(call, 3));
    CXType type = declared_type(cover->array);
    Box box = {0};
    bool is_whole = is_array_type(type) &&
                    ((size->kind == CXCursor_UnaryExpr && variable_named_by(child_of(size, 0)) == cover->array) ||
                     are_equal_sums(bytes, constant_sum(clang_Type_getSizeOf(type))));
    for (int i = 0; is_whole && i < cover->rank; i++, type = clang_getArrayElementType(type))
        box.high[i] = constant_sum(clang_getArraySize(type) - 1);
    long long width = clang_Type_getSizeOf(cover->element);
    for (int i = 0; i < bytes.count && width > 0; i++) {
        bytes.is_lost |= bytes.addends[i].factor % width != 0;
        bytes.addends[i].factor /= width;
    }
    if (!is_whole)
        box.high[0] = sum_plus(bytes, -1, constant_sum(1));
    if (is_whole || (cover->rank == 1 && width > 0))
        add_box(cover, box);
}

static bool is_whole_store(const Cover *cover, const Touch *touch, const Syntax *statement)
{
    return is_about(cover, touch) && touch->writes && !touch->reads && touch->path.count == cover->rank &&
           are_same_type(touch->type, cover->element) && always_runs(touch->node, statement);
}

static const Counted *as_sweep(RewriteJob *job, Syntax *node)
{
    const Counted *counted = as_counted(job, node);
    return counted && (counted->step == 1 || counted->step == -1) && !first_jump(counted->parts.body) ? counted : NULL;
}

static void add_writes(Cover *cover, Syntax *statement)
{
    const Counted *sweep = cover->depth < cover->rank ? as_sweep(cover->job, statement) : NULL;
    if (statement->kind == CXCursor_CompoundStmt) {
        EACH (inner, statement->children)
            add_writes(cover, inner);
    } else if (sweep) {
        cover->sweeps[cover->depth++] = sweep;
        add_writes(cover, sweep->parts.body);
        cover->depth--;
    } else if (calls_library(statement, "memset")) {
        if (!cover->depth && variable_named_by(child_of(statement, 1)) == cover->array)
            add_memset(cover, statement);
    } else {
        Touches effects = effects_of(cover->job, statement);
        EACH (touch, effects)
            if (is_whole_store(cover, &touch, statement))
                add_store(cover, &touch);
    }
}

/* What the earlier passes of a loop have written, as in `t[k] = t[k - 1] + x[k]`. */
static void add_earlier_passes(Cover *cover, const Counted *sweep)
{
    RewriteJob *job = cover->job;
    Nodes statements = statements_of(job->arena, sweep->parts.body);
    Sum counter = {{{1, {sweep->unknown}}}, 1};
    EACH (statement, statements) {
        Touches effects = effects_of(job, statement);
        EACH (touch, effects) {
            if (!is_whole_store(cover, &touch, statement) || cover->boxes.count == MOST_BOXES)
                continue;
            Sum own = sum_of(job, touch.path.items[0].index), offset = sum_plus(own, -1, counter);
            Sum neighbour = sum_plus(own, -sweep->step, constant_sum(1));
            if (is_fixed_sum(job, offset, effects_of(job, sweep->loop)))
                PUSH(job->arena, cover->boxes,
                     sweep->step > 0 ? (Box){{sum_plus(offset, 1, sweep->least)}, {neighbour}}
                                     : (Box){{neighbour}, {sum_plus(offset, 1, sweep->greatest)}});
        }
    }
}

/* A call that may use the array by its name, or NULL. */
static const Syntax *call_with_access(const Cover *cover, const Syntax *node)
{
    Touches effects = effects_of(cover->job, node);
    EACH (touch, effects)
        if (!cover->array->is_automatic && !touch.is_outside && !calls_library(touch.node, "memset") &&
            touch.node->kind == CXCursor_CallExpr &&
            (touch.variable == cover->array ||
             (!touch.variable && !touch.pointer && touch.type.kind == CXType_Invalid)))
            return touch.node;
    return NULL;
}

static bool interrupts(const Cover *cover, const Syntax *statement)
{
    return is_within(cover->loop, statement) || first_entrance(statement) || call_with_access(cover, statement);
}

/* Gathers what has been written on every way to `read` since the loop last began or ended a pass. */
static void find_boxes(Cover *cover, const Syntax *read)
{
    cover->boxes.count = 0;
    cover->since = (Touches){0};
    for (Syntax *holder = enclosing_statement(read); holder && !interrupts(cover, holder);
         holder = enclosing_statement(holder->parent)) {
        const Counted *sweep = cover->rank == 1 ? as_sweep(cover->job, holder) : NULL;
        if (sweep && is_within(read, sweep->parts.body))
            add_earlier_passes(cover, sweep);
        cover->since = joined_effects(cover->job, cover->since, effects_of(cover->job, holder));
        for (Syntax *earlier = holder; (earlier = sibling_of(earlier, -1));) {
            if (interrupts(cover, earlier))
                return;
            cover->since = joined_effects(cover->job, cover->since, effects_of(cover->job, earlier));
            if (!first_jump(earlier))
                add_writes(cover, earlier);
        }
    }
}

static bool is_ordered(const Cover *cover, Sum low, Sum high, const Touch *read)
{
    return is_never_negative(cover->job, sum_plus(high, -1, low), read->node);
}

/* Whether the element is in a box, given that it is at least `least`. If it may lie past one, another must go on. */
static bool is_in_chain(const Cover *cover, const Touch *read, Sum element, Sum least, uint64_t *used)
{
    for (int i = 0; i < cover->boxes.count; i++) {
        const Box *box = &cover->boxes.items[i];
        if ((*used >> i & 1) || !is_ordered(cover, box->low[0], least, read))
            continue;
        *used |= UINT64_C(1) << i;
        if (is_ordered(cover, element, box->high[0], read) ||
            is_in_chain(cover, read, element, sum_plus(box->high[0], 1, constant_sum(1)), used))
            return true;
    }
    return false;
}

static bool spans_array(const Cover *cover, const Box *box)
{
    CXType type = declared_type(cover->array);
    for (int i = 0; i < cover->rank; i++, type = clang_getArrayElementType(type))
        if (!is_array_type(type) || !are_equal_sums(box->low[i], constant_sum(0)) ||
            !are_equal_sums(box->high[i], constant_sum(clang_getArraySize(type) - 1)))
            return false;
    return true;
}

static bool is_covered(Cover *cover, const Touch *read)
{
    find_boxes(cover, read->node);
    for (int k = 0; k < cover->boxes.count; k++) {
        const Box *box = &cover->boxes.items[k];
        bool holds = read->path.count >= cover->rank;
        for (int i = 0; holds && i < cover->rank; i++) {
            Sum element = sum_of(cover->job, read->path.items[i].index);
            holds = is_ordered(cover, box->low[i], element, read) && is_ordered(cover, element, box->high[i], read);
        }
        if (holds || spans_array(cover, box))
            return true;
    }
    if (cover->rank > 1 || !read->path.count)
        return false;
    Sum element = sum_of(cover->job, read->path.items[0].index);
    return is_in_chain(cover, read, element, element, &(uint64_t){0});
}

static bool comes_only_before(const Cover *cover, const Syntax *read)
{
    const Syntax *function = enclosing_function(cover->loop);
    for (const Syntax *outer = cover->loop; outer; outer = outer->parent)
        if (is_loop_statement(outer) && is_within(read, outer))
            return false;
    return cover->array->is_automatic && read->order < cover->loop->order && !first_entrance(function);
}

static void require_plain_use(const Cover *cover, const Syntax *use)
{
    const Syntax *operand = wrapped(use), *user = operand->parent, *place = widest_place(use);
    bool is_allocated = !is_array_type(declared_type(cover->array));
    if (is_allocated &&
        ((user->kind == CXCursor_ArraySubscriptExpr && !operand->place) || unary_kind(user) == CXUnaryOperator_Deref))
        place = widest_place(user);
    bool manages_allocation = is_allocated && !is_within(use, cover->loop) &&
                              (calls_library(user, "free") || unary_kind(user) == CXUnaryOperator_LNot ||
                               binary_kind(user) == CXBinaryOperator_EQ || binary_kind(user) == CXBinaryOperator_NE ||
                               (usage_of(use) == USED_FOR_WRITING && enclosing_statement(user) == user));
    bool is_cleared = calls_library(user, "memset") && operand->place == 1 && enclosing_statement(user) == user;
    if (!manages_allocation && !is_cleared && (usage_of(place) == USED_BY_ADDRESS || (is_allocated && place == use)))
        refuse_at(cover->job, use, "`%s` is passed on here, and its uses cannot be followed", cover->array->name);
}

static void require_whole_program(RewriteJob *job, const Entity *array)
{
    bool has_main = json_object_object_get_ex(job->tree->names, "main", NULL);
    EACH (source, job->draft->sources) {
        if (source == job->tree->source)
            continue;
        SCOPED_ARENA *arena = arena_new();
        const Tree *other = read_file_tree(arena, source, NULL);
        has_main |= other && json_object_object_get_ex(other->names, "main", NULL);
        if (!other || json_object_object_get_ex(other->names, array->name, NULL))
            refuse_at(job, array->declaration, "'%s' may use `%s` too", shown_path(job->arena, source->file),
                      array->name);
    }
    if (!has_main)
        refuse_at(job, array->declaration, "other files may use `%s`; name them too, or make it static", array->name);
}

void require_scratch(RewriteJob *job, const Entity *array, const Syntax *loop)
{
    Cover cover = {job, array, loop, .element = declared_type(array)};
    if (allocation_of(array)) {
        cover.element = clang_getPointeeType(cover.element);
        cover.rank = 1;
    }
    for (; is_array_type(cover.element); cover.rank++)
        cover.element = clang_getArrayElementType(cover.element);
    if (!cover.rank || cover.rank > HIGHEST_RANK || is_parameter(array) || !array->declaration ||
        !clang_isPODType(cover.element) || clang_isVolatileQualifiedType(declared_type(array)))
        refuse_at(job, loop, "`%s` is neither a plain array nor an allocation that this function made", array->name);
    if (array->has_unseen_uses || !(array->is_automatic || job->tree->shows_all_uses) ||
        clang_Cursor_hasAttrs(array->cursor))
        refuse_at(job, array->declaration, "`%s` may be used where the compiler does not look", array->name);
    if (call_with_access(&cover, loop))
        refuse_at(job, call_with_access(&cover, loop), "this call may use `%s`", array->name);
    EACH (use, array->uses)
        require_plain_use(&cover, use);
    EACH (use, array->uses) {
        Touches effects = effects_of(job, enclosing_statement(use));
        EACH (touch, effects)
            if (touch.reads && is_about(&cover, &touch) && touch.node->kind != CXCursor_CallExpr &&
                is_within(use, touch.node) && !comes_only_before(&cover, use) && !is_covered(&cover, &touch))
                refuse_at(job, touch.node, "`%s` may read what %s", quoted(job, touch.node),
                          is_within(use, loop) ? "was there before this iteration" : "the loop leaves behind");
    }
    if (clang_getCursorLinkage(array->cursor) == CXLinkage_External)
        require_whole_program(job, array);
}

static void check_for_attempt(RewriteJob *job, void *cover)
{
    require_scratch(job, ((Cover *)cover)->array, ((Cover *)cover)->loop);
}

bool is_scratch(RewriteJob *job, const Entity *array, const Syntax *loop)
{
    return attempt(job, check_for_attempt, &(Cover){job, array, loop});
}
