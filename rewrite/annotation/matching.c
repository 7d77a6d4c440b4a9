/* Checks the plan of a loop against the loop's text, and finds the variables that its names mean. */
#include "rewrite/annotation/macros.h"
#include "rewrite/annotation/openmp.h"

#include <string.h>

Copy *copy_of(const Choice *choice, const Entity *variable)
{
    for (int i = 0; i < choice->copies.count; i++)
        if (choice->copies.items[i].variable == variable)
            return &choice->copies.items[i];
    return NULL;
}

static bool is_meant(Arena *arena, const Entity *variable, json_object *mention)
{
    if (!is_variable(variable) || strcmp(variable->name, text_at(mention, "name")) != 0 ||
        is_true_at(mention, "external") != (clang_getCursorLinkage(variable->cursor) == CXLinkage_External))
        return false;
    EACH (declaration, variable->declarations)
        if (presumed_place(arena, declaration->cursor).line == number_at(mention, "line"))
            return true;
    return !number_at(mention, "line") &&
           clang_getCursorSemanticParent(variable->cursor).kind == CXCursor_TranslationUnit;
}

static Entity *visible_variable(Arena *arena, const Node *loop, json_object *mention)
{
    Entity *variable = look_up(arena, loop, text_at(mention, "name"));
    return is_true_at(mention, "in_scope") && is_meant(arena, variable, mention) ? variable : NULL;
}

/* The one variable with static storage that a mention can mean, or NULL. */
static Entity *static_variable(const Annotator *annotator, json_object *mention)
{
    Entity *found = NULL;
    EACH (entity, annotator->tree->entities)
        if (is_meant(annotator->arena, entity, mention) && has_static_storage(entity)) {
            if (found)
                return NULL;
            found = entity;
        }
    return found;
}

static bool is_used_outside(const Entity *variable, const Node *loop)
{
    EACH (name, variable->uses)
        if (!is_inside(name, loop))
            return true;
    return false;
}

/* Whether the loop's first use of the variable sets it, in a block that holds all its others and has no `case`s. */
static bool is_set_first(Arena *arena, const Node *loop, const Entity *variable)
{
    const Node *block = NULL;
    EACH (name, variable->uses) {
        if (!is_inside(name, loop))
            continue;
        Use use = use_of(arena, name);
        if (block ? !is_inside(name, block) : use.kind != USE_WRITE || !is_statement(use.whole->parent))
            return false;
        block = block                                                      ? block
                : use.whole->parent->parent->kind == CXCursor_CompoundStmt ? use.whole->parent->parent
                                                                           : use.whole->parent;
    }
    return !block || block->parent->kind != CXCursor_SwitchStmt;
}

/* The loop whose head has just set the variable, around a use of it; or NULL. */
static Node *counting_loop(Node *name)
{
    for (Node *outer = name->parent; outer; outer = outer->parent) {
        const Node *start =
            outer->kind == CXCursor_ForStmt && outer->children.count == 4 ? outer->children.items[0] : NULL;
        if (start && binary_operator(start) == CXBinaryOperator_Assign &&
            start->children.items[0]->entity == name->entity && !is_inside(name, start->children.items[1]))
            return outer;
    }
    return NULL;
}

/* The plan takes a global as live if anything reads it. It is not if it only ever counts loops that hold no other. */
static bool only_counts(const Annotator *annotator, const Entity *variable)
{
    Arena *arena = annotator->arena;
    bool is_known = !is_visible_elsewhere(annotator->tree, variable);
    EACH (name, variable->uses) {
        Node *loop = counting_loop(name);
        Use use = use_of(arena, name);
        is_known =
            is_known && loop && use.kind != USE_ESCAPE && !calls_own_code(arena, loop) && !has_jumps(arena, loop);
        if (is_known && name == loop->children.items[0]->children.items[0])
            is_known = !counting_loop(&(Node){.parent = loop->parent, .entity = name->entity});
    }
    return is_known && has_static_storage(variable);
}

static bool is_captured(const Node *name, const Node *loop)
{
    const Nodes *declarations = &name->entity->declarations;
    for (const Node *outer = name; outer && declarations->count; outer = outer->parent)
        if (outer->kind == CXCursor_LambdaExpr && !is_inside(loop, outer) && !is_inside(declarations->items[0], outer))
            return true;
    return false;
}

/* As in `(void)x`. */
static bool is_discarded(const Node *node)
{
    return node->parent->kind == CXCursor_CStyleCastExpr && type_of(node->parent).kind == CXType_Void;
}

static bool initializes_static(const Node *node)
{
    while (node && node->kind != CXCursor_VarDecl)
        node = node->parent;
    return node && node->entity && has_static_storage(node->entity);
}

/* Whether code outside the loop may make an alias that the plan does not list. The compiler folds away the addresses of
 * what it keeps in registers, and constant pointers. */
static bool may_have_unlisted_alias(Arena *arena, const Node *loop, const Entity *variable, bool is_in_register)
{
    EACH (name, variable->uses) {
        Use use = use_of(arena, name);
        bool is_exposed = use.kind == USE_ESCAPE && may_change_variable(use) && !is_discarded(use.whole);
        if (!is_inside(name, loop) &&
            (is_in_register ? is_exposed || is_captured(name, loop) : is_exposed && initializes_static(name)))
            return true;
    }
    return false;
}

/* A clause needs the length where the loop stands, and `threadprivate` at every declaration. */
static bool lacks_length(const Copy *copy, const Node *loop)
{
    const Nodes *places = copy->is_out_of_reach ? &copy->variable->declarations : &copy->variable->uses;
    EACH (place, *places)
        if (type_of(place).kind == CXType_IncompleteArray && (copy->is_out_of_reach || is_inside(place, loop)))
            return is_array_variable(copy->variable) && !*copy->section;
    return false;
}

static const char *add_copy(Annotator *annotator, Choice *choice, json_object *planned)
{
    Arena *arena = annotator->arena;
    const char *name = text_at(planned, "name"), *last = text_at(planned, "last");
    const Head *head = &choice->band.items[0];
    Entity *visible =
        is_meant(arena, head->counter, planned) ? head->counter : visible_variable(arena, choice->loop, planned);
    Copy copy = {visible ? visible : static_variable(annotator, planned),
                 text_at(planned, "reduction"),
                 text_at(planned, "section"),
                 text_at(planned, "extreme"),
                 text_at(planned, "step"),
                 !*last                        ? LAST_NONE
                 : strcmp(last, "always") == 0 ? LAST_ALWAYS
                                               : LAST_SOMETIMES,
                 is_true_at(planned, "induction"),
                 is_true_at(planned, "copies_in"),
                 is_true_at(planned, "varying_size"),
                 !visible || is_true_at(planned, "named_by_callees"),
                 is_true_at(planned, "may_start_unbounded"),
                 is_true_at(planned, "drops_nan")};
    if (!copy.variable || copy_of(choice, copy.variable) ||
        (!copy.is_out_of_reach && !names(choice->loop, copy.variable)))
        return arena_format(arena, "it changes `%s` under another name, which no clause reaches", name);
    if (!copy.is_out_of_reach &&
        may_have_unlisted_alias(arena, choice->loop, copy.variable, is_true_at(planned, "in_register")))
        return arena_format(arena, "a pointer or reference to `%s` is made outside it, and would miss a thread's copy",
                            name);
    if (lacks_length(&copy, choice->loop))
        return arena_format(arena, "`%s` is declared without its length, which a thread's copy needs", name);
    bool is_scalar = !is_array_variable(copy.variable) && type_of_variable(copy.variable).kind != CXType_Record;
    if (strcmp(last, "if-unset") == 0) {
        copy.last = is_used_outside(copy.variable, choice->loop) ? LAST_SOMETIMES : LAST_NONE;
        if (!is_set_first(arena, choice->loop, copy.variable) || (copy.last && !is_scalar))
            return arena_format(
                arena, "`%s` is not set before the loop, and may keep a value from one iteration for the next", name);
    }
    if (copy.last && only_counts(annotator, copy.variable))
        copy.last = LAST_NONE;
    if (type_of_variable(copy.variable).kind == CXType_Record && !clang_isPODType(type_of_variable(copy.variable)))
        return arena_format(arena, "a clause would run the constructors of `%s`", name);
    if (copy.variable != head->counter)
        PUSH(arena, choice->copies, copy);
    else if (!copy.is_induction || copy.is_out_of_reach)
        return arena_format(arena, "the functions that it calls use its counter `%s`, which a directive makes private",
                            name);
    else
        choice->leaves_counter = copy.last && !head->declares_counter;
    return NULL;
}

/* A clause redirects only the variable's own name to the copy. */
static const char *check_aliases(Arena *arena, const Choice *choice, json_object *planned, Uses uses)
{
    Strings aliases = texts_at(arena, planned, "aliases");
    EACH (use, uses) {
        const Entity *other = use.name->entity;
        const Copy *copy = copy_of(choice, other);
        bool is_set_inside = copy && !copy->copies_in && !copy->is_induction && !*copy->reduction;
        if (strings_contain(&aliases, other->name) && strcmp(other->name, text_at(planned, "name")) != 0 &&
            !is_set_inside)
            return arena_format(arena, "it reaches `%s` through `%s`, which would not point to a thread's copy",
                                text_at(planned, "name"), other->name);
    }
    return NULL;
}

static const char *match_variables(Annotator *annotator, Choice *choice)
{
    Arena *arena = annotator->arena;
    const Head *head = &choice->band.items[0];
    JsonList variables = list_at(arena, choice->plan, "variables");
    Uses uses = outer_uses(arena, choice->loop);
    const char *reason = NULL;
    EACH (planned, variables)
        reason = reason ? reason : add_copy(annotator, choice, planned);
    EACH (planned, variables)
        reason = reason ? reason : check_aliases(arena, choice, planned, uses);
    EACH (use, uses) {
        Entity *variable = use.name->entity;
        const Copy *copy = copy_of(choice, variable);
        if (!reason && !copy && variable != head->counter && use.whole == use.name &&
            (use.kind == USE_WRITE || use.kind == USE_UPDATE))
            reason = arena_format(arena, "it assigns `%s` in a way that no clause describes", variable->name);
        if (!reason && copy && use.kind != USE_NONE && !is_inside(use.name, head->body))
            reason = arena_format(arena, "its head uses `%s`, which a clause would make private", variable->name);
    }
    return reason;
}

static const char *match_conditions(Annotator *annotator, Choice *choice)
{
    Arena *arena = annotator->arena;
    JsonList mentions = list_at(arena, choice->plan, "mentions");
    choice->conditions = texts_at(arena, choice->plan, "conditions");
    choice->worth = annotator->request->ignores_cost ? "" : text_at(choice->plan, "worth");
    EACH (mention, mentions) {
        if (strcmp(text_at(mention, "name"), "this") == 0)
            continue;
        Entity *variable = visible_variable(arena, choice->loop, mention);
        if (!variable || variable == choice->band.items[0].counter)
            return arena_format(arena, "its guard needs `%s`, which cannot be named just before it",
                                text_at(mention, "name"));
        add_entity(arena, &choice->mentioned, variable);
    }
    return NULL;
}

/* The plan has its names from the compiler, and a directive's text is expanded again. */
static const char *check_macros(const Annotator *annotator, const Choice *choice)
{
    Arena *arena = annotator->arena;
    Strings texts = texts_at(arena, choice->plan, "conditions");
    PUSH(arena, texts, choice->worth);
    if (annotator->request->model == MODEL_OPENMP) {
        PUSH(arena, texts, words_of_openmp(arena, choice));
    } else {
        Uses uses = outer_uses(arena, choice->loop);
        EACH (use, uses)
            PUSH(arena, texts, use.name->entity->name);
    }
    const char *macro = macro_in(annotator->tree, choice->loop, strings_join(arena, &texts, ";"));
    return macro ? arena_format(arena, "the macro `%s` would change a word of its directives", macro) : NULL;
}

/* A second copy of the text would have its own static variables. */
static bool declares_static(Arena *arena, Node *loop)
{
    Nodes all = nodes_in(arena, loop);
    EACH (node, all)
        if (node->kind == CXCursor_VarDecl && clang_Cursor_getStorageClass(node->cursor) == CX_SC_Static &&
            !clang_isConstQualifiedType(type_of(node)))
            return true;
    return false;
}

static const char *check_text(const Annotator *annotator, Node *loop)
{
    Arena *arena = annotator->arena;
    const char *keyword = loop->kind == CXCursor_WhileStmt ? "while" : loop->kind == CXCursor_DoStmt ? "do" : "for";
    if (!begins_with(loop, keyword))
        return "it lies inside a macro";
    if (has_loop_hint(loop))
        return "another pragma must stay just before it";
    if (has_jumps(arena, loop) || has_jump_to(arena, loop, CXCursor_BreakStmt))
        return "the loop of a directive may have no `break`, `return`, `goto` or label";
    EACH (source, annotator->request->sources)
        if (!source->is_wanted && !loop->text->file->is_source)
            return "other files may include it; annotate the whole project";
    return obstacle_around(loop);
}

static const char *common_plan(const Annotator *annotator, const Node *loop, json_object **plan)
{
    JsonList entries = entries_of(annotator, loop);
    if (!entries.count)
        return "it compiles to no loop";
    EACH (entry, entries) {
        *plan = json_object_object_get(entry, "plan");
        JsonList blockers = list_at(annotator->arena, entry, "blockers");
        if (blockers.count)
            return text_at(blockers.items[0], "message");
        if (*text_at(*plan, "obstacle") && begins_with(loop, "for"))
            return text_at(*plan, "obstacle");
    }
    EACH (entry, entries)
        if (begins_with(loop, "for") && !json_object_equal(*plan, json_object_object_get(entry, "plan")))
            return "it is compiled several times, with plans that differ";
    return NULL;
}

Choice *match_plan(Annotator *annotator, Node *loop, const char **reason)
{
    Arena *arena = annotator->arena;
    Choice *choice = NEW(arena, Choice);
    Head head;
    choice->loop = loop;
    if ((*reason = common_plan(annotator, loop, &choice->plan)) || (*reason = check_text(annotator, loop)) ||
        (*reason = read_head(arena, loop, &head)))
        return NULL;
    PUSH(arena, choice->band, head);
    if ((*reason = match_variables(annotator, choice)) || (*reason = match_conditions(annotator, choice)))
        return NULL;
    match_band(arena, choice);
    choice->is_pipeline = is_true_at(choice->plan, "pipeline");
    if (choice->is_pipeline && choice->band.count < 2)
        *reason = "a pipeline's directive needs two tightly nested loops with rectangular bounds that can be evaluated "
                  "beforehand";
    else
        *reason = annotator->fit(annotator, choice);
    *reason = *reason ? *reason : check_macros(annotator, choice);
    for (int level = 0; !*reason && level < choice->depth; level++) {
        Strings conditions = test_conditions(arena, &choice->band.items[level]);
        EACH (condition, conditions)
            strings_add_once(arena, &choice->conditions, condition);
        choice->keeps_original |= conditions.count > 0;
    }
    if (!*reason && choice->keeps_original && declares_static(arena, loop))
        *reason = "its guard needs a second copy of it, which would not share its static variable";
    return *reason ? NULL : choice;
}
