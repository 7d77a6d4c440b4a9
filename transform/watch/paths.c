/* Spells an address as the source does. Front ends fold some steps of an address away, so its terms are gathered first
 * and then dealt out along the variable's declared type. */
#include "transform/watch/internal.h"

enum { DEEPEST_PATH = 6 };

typedef struct {
    LLVMValueRef index; /* NULL once it is part of a subscript */
    int64_t scale;
} Term;

typedef struct {
    Body *body;
    Path path;
    LIST(Term) terms; /* the outermost first */
    int64_t offset;
} Walk;

LLVMMetadataRef variable_at(const Body *body, LLVMValueRef address)
{
    return LLVMIsAGlobalVariable(address) ? bridge_variable_of_global(address) : map_get(&body->variables, address);
}

const char *name_at(const Body *body, LLVMValueRef address)
{
    LLVMMetadataRef variable = variable_at(body, address);
    return variable ? text_of(body->arena, bridge_declaration(variable).name) : "";
}

bool is_step(LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr);
}

static void add_terms(Walk *walk, LLVMValueRef step)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(walk->body->watch->module);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
    for (int i = 1; i < LLVMGetNumOperands(step); i++) {
        int64_t number = 0;
        bool is_constant = is_integer_constant(operand(step, i), &number);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            walk->offset += (int64_t)LLVMOffsetOfElement(layout, type, (unsigned)number);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        int64_t scale = (int64_t)LLVMABISizeOfType(layout, type);
        if (is_constant && ((scale == 1 && i == 1) || !number))
            walk->offset += number;
        else if (integer_width(operand(step, i)))
            PUSH(walk->body->arena, walk->terms, (Term){operand(step, i), scale});
    }
}

/* Returns the base. */
static LLVMValueRef gather_terms(Walk *walk, LLVMValueRef pointer)
{
    Values steps = {0};
    for (; is_step(pointer); pointer = operand(pointer, 0))
        PUSH(walk->body->arena, steps, pointer);
    while (steps.count)
        add_terms(walk, steps.items[--steps.count]);
    return pointer;
}

static Term *first_term(const Walk *walk)
{
    for (int i = 0; i < walk->terms.count; i++)
        if (walk->terms.items[i].index)
            return &walk->terms.items[i];
    return NULL;
}

/* A stride that is no constant stands in the term itself, as the second factor. */
static LLVMValueRef take_variable_subscript(Walk *walk)
{
    Term *term = first_term(walk);
    if (!term || opcode(term->index) != LLVMMul)
        return constant_word(walk->body->builder, 0);
    LLVMValueRef subscript = as_word(walk->body->builder, operand(term->index, 0));
    term->index = NULL;
    return subscript;
}

static LLVMValueRef take_subscript(Walk *walk, int64_t stride)
{
    Builder *builder = walk->body->builder;
    int64_t whole = (walk->offset / stride) - (walk->offset % stride < 0);
    walk->offset -= whole * stride;
    LLVMValueRef sum = constant_word(builder, whole);
    for (int i = 0; i < walk->terms.count; i++) {
        Term *term = &walk->terms.items[i];
        if (!term->index || term->scale % stride)
            continue;
        sum = build_sum(builder, sum, build_multiple(builder, as_word(builder, term->index), term->scale / stride));
        term->index = NULL;
    }
    return sum;
}

static void add_subscript(Walk *walk, int64_t stride)
{
    Path *path = &walk->path;
    LLVMValueRef subscript = stride ? take_subscript(walk, stride) : take_variable_subscript(walk);
    if (path->subscripts.count == HEDDLE_MOST_SUBSCRIPTS)
        return;
    PUSH(walk->body->arena, path->subscripts, subscript);
    path->spelling = arena_format(walk->body->arena, "%s[%%]", path->spelling);
}

static void enter_array(Walk *walk, BridgeType array)
{
    for (int dimension = 0; dimension < array.rank; dimension++) {
        uint64_t stride = bridge_type(array.element).size;
        for (int inner = dimension + 1; inner < array.rank; inner++)
            stride *= bridge_array_extent(array.bare, inner);
        add_subscript(walk, (int64_t)stride);
    }
    walk->path.type = array.element;
}

static bool enter_member(Walk *walk, const char **separator)
{
    Arena *arena = walk->body->arena;
    Path *path = &walk->path;
    BridgeMember member = bridge_member_at(path->type, (uint64_t)walk->offset);
    if (member.name.length) {
        const char *suffix = arena_format(arena, "%s%s", *separator, text_of(arena, member.name));
        path->name = path->subscripts.count ? path->name : arena_format(arena, "%s%s", path->name, suffix);
        path->spelling = arena_format(arena, "%s%s", path->spelling, suffix);
        *separator = ".";
    }
    walk->offset -= (int64_t)member.offset;
    path->type = member.type;
    return member.type != NULL;
}

static void descend(Walk *walk, int64_t size, const char *separator)
{
    for (;;) {
        BridgeType type = bridge_type(walk->path.type);
        /* A struct of one pointer has the pointer's size. */
        bool is_all = !first_term(walk) && !walk->offset && type.size && size >= (int64_t)type.size &&
                      size > (int64_t)sizeof(void *);
        if (type.kind == BRIDGE_ARRAY && !is_all)
            enter_array(walk, type);
        else if (type.kind != BRIDGE_RECORD || is_all || !enter_member(walk, &separator))
            break;
    }
    if (first_term(walk))
        add_subscript(walk, first_term(walk)->scale);
}

/* Goes from a pointer to what it points to. Returns what comes before a member's name there. */
static const char *dereference(Walk *walk)
{
    BridgeType pointer = bridge_type(walk->path.type);
    walk->path.type = pointer.kind == BRIDGE_POINTER || pointer.kind == BRIDGE_REFERENCE ? pointer.element : NULL;
    walk->path.first_own_subscript = walk->path.subscripts.count;
    if (pointer.kind == BRIDGE_REFERENCE)
        return ".";
    walk->path.flags |= HEDDLE_THROUGH_POINTER;
    BridgeType target = bridge_type(walk->path.type);
    const Term *term = first_term(walk);
    if (target.kind == BRIDGE_RECORD && (uint64_t)walk->offset < target.size &&
        (!term || (uint64_t)term->scale < target.size))
        return "->";
    if (target.size || target.kind == BRIDGE_ARRAY)
        add_subscript(walk, (int64_t)target.size);
    return ".";
}

// NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_PATH deep
static Path walk_to(Body *body, LLVMValueRef pointer, int64_t size, int depth)
{
    Walk walk = {body, {"", ""}};
    LLVMValueRef base = gather_terms(&walk, pointer);
    LLVMValueRef holder = calls_intrinsic(base, "llvm.threadlocal.address") ? operand(base, 0) : base;
    LLVMMetadataRef variable = variable_at(body, holder);
    const char *separator = ".";
    if (variable || LLVMIsAGlobalVariable(holder)) {
        const char *name = variable ? name_at(body, holder) : arena_format(body->arena, "%s", symbol_name(holder));
        walk.path = (Path){name, name, variable ? bridge_declaration(variable).type : NULL};
    } else if (opcode(base) == LLVMLoad && depth < DEEPEST_PATH) {
        walk.path = walk_to(body, operand(base, 0), sizeof(void *), depth + 1);
        variable = variable_at(body, operand(base, 0));
        walk.path.flags = variable && bridge_is_parameter(variable) ? HEDDLE_THROUGH_ARGUMENT : 0;
        separator = dereference(&walk);
    } else {
        walk.path.flags = HEDDLE_THROUGH_POINTER;
    }
    /* Another file's array has no debug information, so its type in IR and the terms tell the shape. */
    LLVMTypeRef shape = !walk.path.type && LLVMIsAGlobalVariable(holder) ? LLVMGlobalGetValueType(holder) : NULL;
    while (shape && LLVMGetTypeKind(shape) == LLVMArrayTypeKind && size != INT64_MAX) {
        shape = LLVMGetElementType(shape);
        add_subscript(&walk, allocation_size(body->watch->module, shape));
    }
    while (!walk.path.type && *walk.path.name && first_term(&walk) && first_term(&walk)->scale)
        add_subscript(&walk, first_term(&walk)->scale);
    if (walk.path.type)
        descend(&walk, size, separator);
    walk.path.base = base;
    return walk.path;
}

Path path_to(Body *body, LLVMValueRef pointer, int64_t size)
{
    return body->is_fortran ? fortran_path_to(body, pointer, size) : walk_to(body, pointer, size, 0);
}
