/* Checks the variables and numbers that a directive names. */
#include "passes/dvmh/internal.h"

enum { UNKNOWN_RANK = -1, LARGEST_CUDA_BLOCK = 1024 };

typedef struct {
    DvmhUnit *unit;
    const Marker *marker;
    const Directive *directive;
} Check;

static BridgeDeclared variable_of(const Check *check, const Mention *mention)
{
    return bridge_syntax_variable(syntax_of_name(check->unit, check->marker, mention));
}

static const Word *name_of(const Check *check, const Mention *mention)
{
    return mention->name ? mention->name : check->marker->occurrence->declared;
}

static void complain(const Check *check, const Mention *mention, const char *complaint)
{
    report(check->unit, name_of(check, mention)->place, "'%s' %s", name_of(check, mention)->text, complaint);
}

static void complain_of_count(const Check *check, const Mention *mention, int64_t count)
{
    complain(check, mention, arena_format(check->unit->arena, "does not have %lld elements", (long long)count));
}

static bool is_constant(const Check *check, const Expression *expression, int64_t *value)
{
    return expression && bridge_syntax_constant(check->unit->front_end,
                                                syntax_of_expression(check->unit, check->marker, expression), value);
}

static void require_at_least(const Check *check, const Expression *expression, int least, const char *what)
{
    int64_t value;
    if (expression && is_constant(check, expression, &value) && value < least)
        report(check->unit, expression->first->place, "%s must be at least %d, and is %lld", what, least,
               (long long)value);
}

bool is_distributed(const DvmhUnit *unit, BridgeDeclared variable)
{
    const Directive *declaration = map_get(&unit->declared, variable.identity);
    return declaration ? declaration->kind <= DIRECTIVE_TEMPLATE || declaration->kind == DIRECTIVE_INHERIT
                       : variable.identity && strings_contain(&unit->borrowed, variable.name);
}

/* The older macros let a plain pointer stand for an array of any rank. */
static bool may_be_flat(const Check *check, BridgeDeclared variable)
{
    return check->directive->dialect == DIALECT_MACRO && variable.depth > 0 &&
           (variable.is_pointer ? variable.rank == 1 : variable.element == BRIDGE_POINTER);
}

static int rank_of(const Check *check, BridgeDeclared variable, int wanted)
{
    const Directive *declaration = map_get(&check->unit->declared, variable.identity);
    if (declaration && declaration->kind == DIRECTIVE_TEMPLATE)
        return declaration->numbers.count ? declaration->numbers.count : UNKNOWN_RANK;
    if (may_be_flat(check, variable))
        return declaration && declaration->subject && declaration->subject->subscripts.count
                   ? declaration->subject->subscripts.count
                   : UNKNOWN_RANK;
    if (variable.is_pointer && variable.element == BRIDGE_VOID && variable.is_parameter)
        return UNKNOWN_RANK;
    return wanted > variable.rank ? variable.depth : variable.rank;
}

static void check_rank(const Check *check, const Mention *mention, int count)
{
    int rank = rank_of(check, variable_of(check, mention), count);
    if (count && rank != UNKNOWN_RANK && rank != count)
        complain(check, mention,
                 rank ? arena_format(check->unit->arena, "has %d dimension%s, but the directive gives %d", rank,
                                     rank == 1 ? "" : "s", count)
                      : "is not an array");
}

static void check_widths(const Check *check, Subscripts widths)
{
    EACH (width, widths) {
        require_at_least(check, width.low, 0, "the width of a shadow");
        require_at_least(check, width.high == width.low ? NULL : width.high, 0, "the width of a shadow");
    }
}

static void require_distributed(const Check *check, const Mention *mention)
{
    BridgeDeclared variable = variable_of(check, mention);
    if (!is_distributed(check->unit, variable))
        complain(check, mention,
                 variable.is_parameter ? "is not a distributed array; name it in an 'inherit' before the function"
                                       : "is not a distributed array or a template");
}

static void check_formats(const Check *check, const Mention *subject)
{
    EACH (format, subject->subscripts) {
        require_at_least(check, format.low, 1,
                         format.kind == SUBSCRIPT_WGTBLOCK ? "the number of weights" : "the multiple");
        bool is_weighted = format.kind == SUBSCRIPT_WGTBLOCK;
        BridgeDeclared values = format.values ? variable_of(check, format.values) : (BridgeDeclared){0};
        int64_t count;
        if (format.values && values.element_count && is_constant(check, format.low, &count) &&
            count > values.element_count)
            complain_of_count(check, format.values, count);
        if (format.values && values.element != (is_weighted ? BRIDGE_REAL : BRIDGE_INTEGER))
            complain(check, format.values,
                     is_weighted ? "must be an array of floating-point weights" : "must be an array of integer sizes");
    }
}

static void check_declaration(const Check *check)
{
    const Directive *directive = check->directive;
    const Mention *subject = directive->subject;
    BridgeDeclared variable = variable_of(check, subject);
    if (variable.place != name_of(check, subject)->place) {
        report(check->unit, directive->keyword->place, "'%s' must stand right before the declaration of a variable",
               directive->keyword->text);
        return;
    }
    const Directive *earlier = map_get(&check->unit->declared, variable.identity);
    if (!earlier || subject->subscripts.count)
        map_put(check->unit->arena, &check->unit->declared, variable.identity, directive);
    if (directive->kind == DIRECTIVE_TEMPLATE && (!variable.is_pointer || variable.element != BRIDGE_VOID))
        complain(check, subject, "names a template, and so must be a 'void *'");
    if (directive->kind == DIRECTIVE_ARRAY && !variable.rank && !subject->subscripts.count)
        complain(check, subject, "is not an array");
    if (directive->kind == DIRECTIVE_ARRAY && directive->dialect == DIALECT_PRAGMA && variable.has_initializer)
        complain(check, subject, "is distributed, and so cannot have an initializer");
    EACH (extent, directive->numbers)
        require_at_least(check, extent, 1, "the extent of a template");
    check_rank(check, subject, directive->shadows.count);
    check_widths(check, directive->shadows);
}

static void check_mapping(const Check *check)
{
    const Directive *directive = check->directive;
    const Mention *subject = directive->subject;
    if (directive->base)
        require_distributed(check, directive->base);
    if (!subject)
        return;
    BridgeDeclared variable = variable_of(check, subject);
    if (subject->name)
        require_distributed(check, subject);
    else
        check_declaration(check);
    if (directive->base && variable_of(check, directive->base).identity == variable.identity && !subject->element.count)
        complain(check, directive->base, "cannot be aligned with itself");
    check_formats(check, subject);
    const Directive *declaration = map_get(&check->unit->declared, variable.identity);
    bool is_array = !declaration || declaration->kind == DIRECTIVE_ARRAY;
    int count = subject->subscripts.count;
    bool is_flat = count && may_be_flat(check, variable) && (!variable.is_pointer || count > 1);
    if (is_array && (is_flat || (count > variable.rank && count == variable.depth)))
        warn(check->unit, name_of(check, subject)->place,
             "the type of '%s' does not tell its extents, so Heddle chooses its distribution itself", variable.name);
}

static void check_reduction(const Check *check, const Mention *mention)
{
    BridgeDeclared variable = variable_of(check, mention);
    ReductionKind kind = mention->reduction;
    bool is_bitwise = kind == REDUCE_AND || kind == REDUCE_OR || kind == REDUCE_XOR;
    bool suits = variable.element == BRIDGE_INTEGER || (variable.element == BRIDGE_REAL && !is_bitwise) ||
                 (variable.element == BRIDGE_COMPLEX && kind <= REDUCE_PRODUCT);
    if (variable.is_pointer)
        complain(check, mention, "is a pointer; a reduction needs a number or an array of constant size");
    else if (!suits)
        complain(check, mention, is_bitwise ? "must be an integer for this reduction" : "is not a number");
    else if (mention->position && variable.rank)
        complain(check, mention, "must be one number, since it has a position");
    int64_t count;
    BridgeDeclared position = mention->position ? variable_of(check, mention->position) : (BridgeDeclared){0};
    if (mention->position && is_constant(check, mention->position_count, &count) && !position.is_pointer &&
        (count < 1 || count > (position.rank ? position.element_count : 1)))
        complain_of_count(check, mention->position, count);
}

/* `copied` has the variables that the directive has given copies so far. */
static void check_copied(const Check *check, const Mention *mention, Map *copied)
{
    BridgeDeclared variable = variable_of(check, mention);
    if (!map_mark(check->unit->arena, copied, variable.identity))
        complain(check, mention, "is named twice as private or reduced");
    else if (variable.has_variable_size)
        complain(check, mention, "has a variable size; only arrays of constant size can be private or reduced");
    else if (map_get(&check->unit->declared, variable.identity) && !variable.is_pointer)
        complain(check, mention, "is distributed, and so cannot be private or reduced");
    else if (mention->reduction)
        check_reduction(check, mention);
    if (mention->position && !map_mark(check->unit->arena, copied, variable_of(check, mention->position).identity))
        complain(check, mention->position, "is named twice as private or reduced");
}

static void check_numbers(const Check *check, const Clause *clause)
{
    int64_t threads = 1, value;
    EACH (number, clause->numbers) {
        require_at_least(check, number, clause->kind == CLAUSE_CUDA_BLOCK,
                         clause->kind == CLAUSE_STAGE ? "the number of stages" : "a side of a block");
        if (clause->kind == CLAUSE_CUDA_BLOCK && is_constant(check, number, &value) && value > 0)
            threads *= value > LARGEST_CUDA_BLOCK ? LARGEST_CUDA_BLOCK + 1 : value;
    }
    if (threads > LARGEST_CUDA_BLOCK)
        report(check->unit, clause->spelling.first->place, "a block may have at most %d threads", LARGEST_CUDA_BLOCK);
}

static void check_group(const Check *check, const Clause *clause)
{
    DirectiveKind own = check->directive->kind, wanted = DIRECTIVE_SHADOW_GROUP;
    const char *keyword = "SHADOW_GROUP";
    if (clause->kind == CLAUSE_REDUCTION || own == DIRECTIVE_REDUCTION_START || own == DIRECTIVE_REDUCTION_WAIT) {
        wanted = DIRECTIVE_REDUCTION_GROUP;
        keyword = "REDUCTION_GROUP";
    } else if (clause->kind == CLAUSE_REMOTE_ACCESS || own == DIRECTIVE_PREFETCH || own == DIRECTIVE_RESET) {
        wanted = DIRECTIVE_REMOTE_GROUP;
        keyword = "REMOTE_GROUP";
    } else if (own == DIRECTIVE_COPY || own == DIRECTIVE_COPY_WAIT) {
        wanted = DIRECTIVE_COPY_FLAG;
        keyword = "COPY_FLAG";
    }
    BridgeDeclared variable = variable_of(check, clause->group);
    const Directive *declaration = map_get(&check->unit->declared, variable.identity);
    if (declaration ? declaration->kind != wanted : !variable.is_parameter)
        complain(check, clause->group, arena_format(check->unit->arena, "is not declared with 'DVM(%s)'", keyword));
}

static void check_inherited(const Check *check, const Mention *mention)
{
    BridgeDeclared variable = variable_of(check, mention);
    if (!variable.is_parameter)
        complain(check, mention, "is not a parameter of the function");
    else if (!variable.rank)
        complain(check, mention, "is not an array");
    else
        map_put(check->unit->arena, &check->unit->declared, variable.identity, check->directive);
}

/* `intents` has the clause that has said so far whether a whole variable is needed after its region. */
static void check_intent(const Check *check, const Clause *clause, const Mention *mention, Map *intents)
{
    const void *variable = variable_of(check, mention).identity;
    const Clause *earlier = map_get(intents, variable);
    bool is_local = clause->kind == CLAUSE_LOCAL || clause->kind == CLAUSE_INLOCAL;
    if (earlier && is_local != (earlier->kind == CLAUSE_LOCAL || earlier->kind == CLAUSE_INLOCAL))
        complain(check, mention, "cannot be both 'out' and 'local'");
    map_put(check->unit->arena, intents, variable, clause);
}

static void check_clauses(const Check *check)
{
    Map named = {0};
    EACH (clause, check->directive->clauses) {
        check_numbers(check, clause);
        if (clause->group)
            check_group(check, clause);
        EACH (mention, clause->mentions) {
            if (clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_REDUCTION)
                check_copied(check, mention, &named);
            else if (clause->kind == CLAUSE_SHADOW_RENEW || clause->kind == CLAUSE_ACROSS)
                check_widths(check, mention->subscripts);
            else if (clause->kind >= CLAUSE_OUT && clause->kind <= CLAUSE_INLOCAL && !mention->subscripts.count)
                check_intent(check, clause, mention, &named);
            else if (check->directive->kind == DIRECTIVE_INHERIT)
                check_inherited(check, mention);
            if (clause->kind == CLAUSE_SHADOW_RENEW && !mention->subscripts.count && !variable_of(check, mention).rank)
                complain(check, mention, "is not an array");
        }
    }
}

void check_operands(DvmhUnit *unit, const Marker *marker)
{
    const Check check = {unit, marker, marker->directive};
    if (marker->occurrence->is_implied)
        return;
    EACH (expression, marker->directive->expressions)
        if (bridge_syntax_type(syntax_of_expression(unit, marker, expression)) != BRIDGE_INTEGER)
            report(unit, expression->first->place, "'%s' is not an integer", spell(unit->arena, *expression));
    bool are_variables = true;
    EACH (mention, marker->directive->mentions)
        if (!variable_of(&check, mention).identity) {
            complain(&check, mention, "is not a variable");
            are_variables = false;
        }
    if (!are_variables)
        return;
    check_mapping(&check);
    check_clauses(&check);
    EACH (mention, marker->directive->mentions)
        check_rank(&check, mention, mention->subscripts.count);
}
