/* The loops inside a chosen one that its directive may cover too. */
#include "rewrite/annotation/choice.h"
#include "toolchain/system/json_file.h"

/* Whether the head of an inner loop uses what changes from one iteration of the root to the next. */
static bool varies(Arena *arena, const Choice *choice, const Head *inner)
{
    for (int i = 0; i < 3; i++) {
        Uses uses = outer_uses(arena, inner->loop->children.items[i]);
        EACH (use, uses) {
            const Entity *variable = use.name->entity;
            bool changes = variable != inner->counter && copy_of(choice, variable);
            EACH (outer, choice->band)
                changes |= outer.counter == variable;
            if (changes)
                return true;
        }
    }
    return false;
}

static bool selects_member_of(Arena *arena, Node *node, const Entity *pointer)
{
    Uses uses = outer_uses(arena, node);
    EACH (use, uses)
        if (use.name->entity == pointer && use.kind == USE_READ && use.name->parent->kind == CXCursor_MemberRefExpr)
            return true;
    return false;
}

/* A directive evaluates the heads of inner loops even where the root has no iterations. */
static bool may_trap(Arena *arena, const Head *root, Node *node)
{
    enum CXBinaryOperatorKind sign = binary_operator(node);
    int64_t constant;
    if (is_constant(node, &constant))
        return false;
    if (sign == CXBinaryOperator_Div || sign == CXBinaryOperator_Rem || node->kind == CXCursor_ArraySubscriptExpr)
        if (!is_constant(LAST(node->children), &constant))
            return true;
    if (node->kind == CXCursor_CallExpr)
        return true;
    if (node->kind == CXCursor_DeclRefExpr && is_variable(node->entity)) {
        Use use = use_of(arena, node);
        return use.is_indirect && !(use.whole == node->parent && selects_member_of(arena, root->bound, node->entity) &&
                                    use.whole->kind == CXCursor_MemberRefExpr);
    }
    EACH (child, node->children)
        if (may_trap(arena, root, child))
            return true;
    return false;
}

void match_band(Arena *arena, Choice *choice)
{
    JsonList planned = list_at(arena, choice->plan, "band");
    while (choice->band.count < planned.count) {
        Node *inner = LAST(choice->band).body;
        while (inner->kind == CXCursor_CompoundStmt && inner->children.count == 1)
            inner = inner->children.items[0];
        Place place = presumed_place(arena, inner->cursor);
        json_object *level = planned.items[choice->band.count];
        Head head;
        if (place.line != number_at(level, "line") || place.column != number_at(level, "column") ||
            read_head(arena, inner, &head) || varies(arena, choice, &head) || follows_directive(inner, "pragma ") ||
            !follows_plain_text(inner) || has_jump_to(arena, inner, CXCursor_BreakStmt))
            return;
        for (int part = 0; part < 3; part++)
            if (may_trap(arena, &choice->band.items[0], inner->children.items[part]))
                return;
        PUSH(arena, choice->band, head);
    }
}
