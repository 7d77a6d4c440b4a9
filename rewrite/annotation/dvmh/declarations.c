/* The directives that map a group's arrays: the first is distributed and the others lie along it, or all along a
 * template. A pointer is mapped once it has its memory. */
#include "rewrite/annotation/dvmh/arrays.h"

#include <inttypes.h>
#include <string.h>

/* A constant `length`, or else a `text` that is the same for equal extents. */
typedef struct {
    int64_t length;
    const char *text;
    const Array *array;
} Extent;

/* Where the array gets its memory. */
static Node *birth_of(const Array *array)
{
    return array->allocation ? array->allocation : declaring_statement(array->declaration);
}

/* What the declaration has in one of the brackets after the name, or NULL. */
static const char *bracket_text(const Array *array, int index)
{
    const Text *text = array->declaration->text;
    unsigned offset;
    clang_getExpansionLocation(clang_getCursorLocation(array->declaration->cursor), NULL, NULL, NULL, &offset);
    Token token = token_after(text, (int)offset);
    if (!token_is(text, token, array->variable->name))
        return NULL;
    do
        token = token_after(text, token.end);
    while (token_is(text, token, ")"));
    for (; index && token_is(text, token, "["); index--)
        token = token_after(text, closing_bracket(text, token).end);
    return token_is(text, token, "[") ? text_on_one_line(text, token.end, closing_bracket(text, token).begin) : NULL;
}

static Extent allocated_extent(Arena *arena, const Array *array)
{
    Node *call = LAST(array->allocation->children);
    Node *size = argument_at(call->kind == CXCursor_CallExpr ? call : LAST(call->children), 0);
    CXType row = clang_getPointeeType(type_of_variable(array->variable));
    int64_t bytes;
    if (!is_pure(arena, size) || !text_of(size))
        return (Extent){.array = array};
    if (is_constant(size, &bytes) && clang_Type_getSizeOf(row) > 0)
        return (Extent){bytes / clang_Type_getSizeOf(row), NULL, array};
    /* `n * sizeof *a` is as much as `n * sizeof *b`. */
    const char *text = text_from_clang(arena, clang_getTypeSpelling(row));
    for (const char *rest = text_of(size); *rest;) {
        size_t length = strspn(rest, WORD_BYTES) ? strspn(rest, WORD_BYTES) : 1;
        const char *word = arena_format(arena, "%.*s", (int)length, rest);
        text = arena_format(arena, "%s %s", text, strcmp(word, array->variable->name) == 0 ? "@" : word);
        rest += length + strspn(rest + length, " ");
    }
    return (Extent){0, text, array};
}

static Extent extent_along(Arena *arena, const Array *array, const Axis *axis)
{
    CXType type = type_of_variable(array->variable);
    int dimension = 0;
    for (; array->axes[dimension] != axis; dimension++)
        type = clang_getCanonicalType(type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                                  : clang_getArrayElementType(type));
    if (type.kind == CXType_Pointer)
        return allocated_extent(arena, array);
    return (Extent){type.kind == CXType_ConstantArray ? clang_getArraySize(type) : 0,
                    bracket_text(array, dimension - (array->allocation != NULL)), array};
}

/* Whether the variables that the first statement names have the same values at the second. */
static bool keeps_values(Arena *arena, Node *first, const Node *second, const Entity *except)
{
    Uses uses = outer_uses(arena, first);
    for (Node *between = first; between != second; between = neighbour(between, 1)) {
        if (!between || (between != first && calls_own_code(arena, between)))
            return false;
        EACH (use, uses)
            if (use.name->entity != except && (may_change(arena, between, use.name->entity) ||
                                               look_up(arena, second, use.name->entity->name) != use.name->entity))
                return false;
    }
    return true;
}

static bool covers(Arena *arena, Extent wide, Extent narrow)
{
    const Array *first = wide.array, *second = narrow.array;
    if (wide.length || narrow.length)
        return narrow.length && wide.length >= narrow.length;
    return first == second || (wide.text && narrow.text && strcmp(wide.text, narrow.text) == 0 &&
                               keeps_values(arena, declaring_statement(first->declaration),
                                            declaring_statement(second->declaration), NULL) &&
                               keeps_values(arena, birth_of(first), birth_of(second), first->variable));
}

/* The group's arrays but for parameters, those with storage of their own first, and then by their place. */
static Arrays declared_arrays(Arena *arena, const Group *group)
{
    Arrays arrays = {0};
    EACH (array, group->arrays) {
        if (is_inherited(array))
            continue;
        PUSH(arena, arrays, array);
        for (Array **place = &LAST(arrays); place != arrays.items; place--) {
            const Array *earlier = place[-1];
            if (!earlier->allocation != !array->allocation ? !earlier->allocation
                                                           : birth_of(earlier)->begin <= birth_of(array)->begin)
                break;
            place[0] = place[-1];
            place[-1] = array;
        }
    }
    return arrays;
}

static const char *formats_of(Arena *arena, const Array *array, bool only_split)
{
    const char *text = "";
    for (int i = 0; i < array->rank; i++)
        text = arena_format(arena, "%s%s", text, array->axes[i]->is_split ? "[block]" : only_split ? "" : "[]");
    return text;
}

/* The array's dimensions, with a letter for each split axis of `base`. */
static const char *letters_of(Arena *arena, const Array *array, const Array *base, bool only_split)
{
    const char *text = "";
    for (int i = 0; i < array->rank; i++) {
        int letter = 0;
        while (array->axes[i]->is_split && base->axes[letter] != array->axes[i])
            letter++;
        text = array->axes[i]->is_split ? arena_format(arena, "%s[%c]", text, 'i' + letter)
                                        : arena_format(arena, "%s%s", text, only_split ? "" : "[]");
    }
    return text;
}

/* Whether the first array spans all the others. Stores the extents of a template that does. */
static bool measure(Distribution *distribution, Arrays arrays, const char **extents)
{
    Arena *arena = distribution->arena;
    const Array *base = arrays.items[0];
    bool spans = true;
    *extents = "";
    for (int i = 0; i < base->rank; i++) {
        if (!base->axes[i]->is_split)
            continue;
        Extent widest = extent_along(arena, base, base->axes[i]);
        EACH (array, arrays) {
            Extent own = extent_along(arena, array, base->axes[i]);
            if (own.length > widest.length && widest.length)
                widest = own;
            else if (!covers(arena, widest, own))
                replicate(distribution, array,
                          "its extent is not known to be within that of `%s`, with which it would be aligned",
                          base->variable->name);
        }
        spans &= widest.array == base;
        bool has_text = widest.text && birth_of(widest.array) == birth_of(base);
        *extents = has_text ? arena_format(arena, "%s[%s]", *extents, widest.text)
                            : arena_format(arena, "%s[%" PRId64 "]", *extents, widest.length);
    }
    return spans;
}

static bool is_mapped_after(Arena *arena, const Array *array, const Array *base)
{
    const Node *birth = birth_of(array), *earlier = birth_of(base);
    if (birth->text == earlier->text && birth->begin == earlier->begin)
        return true;
    return birth->text == earlier->text && look_up(arena, birth, base->variable->name) == base->variable &&
           (!base->allocation || (array->allocation && is_inside(birth, earlier->parent)));
}

static const char *shadow_clause(Arena *arena, const Array *array)
{
    Width widths[MOST_DIMENSIONS];
    bool is_default = true;
    for (int i = 0; i < array->rank; i++) {
        widths[i] = array->axes[i]->shadow;
        is_default &= widths[i].low == 1 && widths[i].high == 1;
    }
    return is_default ? "" : arena_format(arena, " shadow%s", spell_widths(arena, widths, array->rank));
}

static const char *template_name(Arena *arena, const Array *base)
{
    return arena_format(arena, "heddle_%s_template", base->variable->name);
}

static const char *declaring_directive(Arena *arena, const Array *array)
{
    return array->allocation ? arena_format(arena, "array%s", shadow_clause(arena, array)) : array->directive;
}

void align_arrays(Distribution *distribution, Group *group)
{
    Arena *arena = distribution->arena;
    Arrays arrays = declared_arrays(arena, group);
    if (!arrays.count) {
        replicate(distribution, group->arrays.items[0], "no array is passed for it");
        return;
    }
    const Array *base = group->base = arrays.items[0];
    const char *extents;
    bool has_template = !measure(distribution, arrays, &extents) ||
                        (!base->allocation && declared_together(arena, base->declaration).count > 1);
    group->template =
        has_template ? arena_format(arena, "%s distribute%s", extents, formats_of(arena, base, true)) : NULL;
    const char *target = arena_format(arena, "%s%s", has_template ? template_name(arena, base) : base->variable->name,
                                      letters_of(arena, base, base, has_template));
    EACH (array, arrays) {
        const char *name = array->variable->name, *letters = letters_of(arena, array, base, false);
        if (!is_mapped_after(arena, array, base))
            replicate(distribution, array, "it would be aligned with `%s`, which does not exist before it",
                      base->variable->name);
        if (array == base && !has_template)
            array->directive = array->allocation
                                   ? arena_format(arena, "redistribute(%s%s)", name, formats_of(arena, array, false))
                                   : arena_format(arena, "array distribute%s%s", formats_of(arena, array, false),
                                                  shadow_clause(arena, array));
        else
            array->directive =
                array->allocation
                    ? arena_format(arena, "realign(%s%s with %s) new_value", name, letters, target)
                    : arena_format(arena, "array align(%s with %s)%s", letters, target, shadow_clause(arena, array));
    }
    EACH (array, arrays) {
        Nodes together = declared_together(arena, array->declaration);
        const Array *first = distributed(distribution, together.items[0]->entity);
        if (first &&
            (!first->directive || strcmp(declaring_directive(arena, first), declaring_directive(arena, array)) != 0))
            replicate(distribution, array, "its declaration is also that of `%s`, which is laid out otherwise",
                      first->variable->name);
    }
}

static void declare_inheritance(Distribution *distribution, const Array *array)
{
    Arena *arena = distribution->arena;
    const Node *definition = array->declaration->parent;
    EACH (declaration, definition->entity->declarations) {
        Entities inherited = {0};
        for (int i = 0; parameter_at(definition, i); i++) {
            const Array *own = distributed(distribution, parameter_at(definition, i)->entity);
            if (own && !inherited.count && own != array)
                return;
            if (own)
                PUSH(arena, inherited, parameter_at(declaration, i)->entity);
        }
        add_before(arena, declaration, IN_PLACE,
                   arena_format(arena, "#pragma dvm inherit(%s)", names_of(arena, inherited)));
    }
}

/* Other compilers would warn that the template's variable is not used. */
static void declare_template(Arena *arena, const Group *group)
{
    const Array *base = group->base;
    Node *place = declaring_statement(declared_together(arena, base->declaration).items[0]);
    add_before(arena, place, IN_PLACE, "#endif");
    add_before(arena, place, IN_PLACE,
               arena_format(arena, "%svoid *%s;", has_static_storage(base->variable) ? "static " : "",
                            template_name(arena, base)));
    add_before(arena, place, IN_PLACE, arena_format(arena, "#pragma dvm template%s", group->template));
    add_before(arena, place, IN_PLACE, "#ifdef _DVMH");
}

void declare_arrays(Distribution *distribution, const Group *group)
{
    Arena *arena = distribution->arena;
    EACH (array, group->arrays) {
        if (is_inherited(array))
            declare_inheritance(distribution, array);
        if (array->allocation)
            add_after(arena, array->allocation, IN_PLACE, arena_format(arena, "#pragma dvm %s", array->directive));
        EACH (declaration, array->variable->declarations)
            if (!is_inherited(array) && declared_together(arena, declaration).items[0] == declaration)
                add_before(
                    arena, declaring_statement(declaration), IN_PLACE,
                    arena_format(arena, "#pragma dvm %s",
                                 declaration == array->declaration ? declaring_directive(arena, array) : "array"));
    }
    if (group->template)
        declare_template(arena, group);
}
