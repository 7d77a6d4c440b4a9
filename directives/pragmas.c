/* The grammar of `#pragma dvm`. */
#include "directives/reader.h"

static const char *const reductions[] = {NULL, "sum", "product", "and", "or", "xor", "min", "max", "minloc", "maxloc"};

static const char *const loop_clauses[] = {[CLAUSE_PRIVATE] = "private",
                                           [CLAUSE_REDUCTION] = "reduction",
                                           [CLAUSE_SHADOW_RENEW] = "shadow_renew",
                                           [CLAUSE_ACROSS] = "across",
                                           [CLAUSE_REMOTE_ACCESS] = "remote_access",
                                           [CLAUSE_CUDA_BLOCK] = "cuda_block",
                                           [CLAUSE_STAGE] = "stage",
                                           [CLAUSE_TIE] = "tie"};

static const char *const region_clauses[] = {
    [CLAUSE_IN] = "in",           [CLAUSE_OUT] = "out",         [CLAUSE_LOCAL] = "local", [CLAUSE_INOUT] = "inout",
    [CLAUSE_INLOCAL] = "inlocal", [CLAUSE_TARGETS] = "targets", [CLAUSE_ASYNC] = "async"};

static Mention *read_item(Reader *reader, ClauseKind kind)
{
    SubscriptForm *form = reader->directive->kind == DIRECTIVE_INHERIT ? NULL : as_range;
    return kind == CLAUSE_REDUCTION ? read_reduction(reader, reductions) : read_clause_item(reader, kind, form);
}

static void read_arguments(Reader *reader, Clause *clause)
{
    expect(reader, "(");
    read_clause_items(reader, clause, read_item);
    expect(reader, ")");
}

static void check_clause(Reader *reader, ClauseKind kind, const Word *name)
{
    const Directive *directive = reader->directive;
    bool is_single = kind == CLAUSE_CUDA_BLOCK || kind == CLAUSE_STAGE || kind == CLAUSE_TARGETS;
    if (is_single && find_clause(directive, kind))
        refuse(reader, name, "'%s' stands twice in the directive", name->text);
    if (kind == CLAUSE_STAGE && !directive->base)
        refuse(reader, name, "'stage' needs a loop that runs 'on' an array");
    if (kind == CLAUSE_TIE && !directive->counters.count)
        refuse(reader, name, "'tie' needs named counters, as in 'parallel([i][j])'");
}

static void read_clauses(Reader *reader, const char *const *names, int count)
{
    Strings known = {0};
    for (int i = 0; i < count; i++)
        strings_add_once(reader->arena, &known, names[i]);
    while (!is_at_end(reader)) {
        take(reader, ",");
        const Word *name = here(reader);
        int kind = take_one_of(reader, names, count);
        if (kind < 0) {
            expected(reader, arena_format(reader->arena, "a clause (%s)", strings_join(reader->arena, &known, ", ")));
            return;
        }
        check_clause(reader, (ClauseKind)kind, name);
        Clause *clause = begin_clause(reader, (ClauseKind)kind, name);
        if (kind != CLAUSE_ASYNC)
            read_arguments(reader, clause);
        end_clause(reader, clause);
    }
}

static void read_parallel(Reader *reader)
{
    expect(reader, "(");
    if (comes(reader, 0, "["))
        read_counters(reader);
    else
        PUSH(reader->arena, reader->directive->numbers, read_expression(reader));
    if (comes(reader, 0, "on"))
        read_alignment(reader, "on");
    else if (!comes(reader, 0, ")"))
        expected(reader, "'on' or ')'");
    expect(reader, ")");
    read_clauses(reader, loop_clauses, COUNT(loop_clauses));
}

static void read_array(Reader *reader)
{
    Directive *directive = reader->directive;
    directive->subject = new_mention(reader, NULL);
    while (!is_at_end(reader)) {
        bool is_mapped = directive->subject->subscripts.count;
        take(reader, ",");
        if (!is_mapped && take(reader, "distribute")) {
            read_distribution(reader);
        } else if (!is_mapped && take(reader, "align")) {
            expect(reader, "(");
            read_alignment(reader, "with");
            expect(reader, ")");
        } else if (!directive->shadows.count && take(reader, "shadow")) {
            directive->shadows = read_subscripts(reader, as_range);
            if (!directive->shadows.count)
                expect(reader, "[");
        } else {
            expected(reader, is_mapped ? "'shadow' or the end of the directive" : "'distribute', 'align' or 'shadow'");
        }
    }
}

static void read_template(Reader *reader)
{
    Directive *directive = reader->directive;
    directive->subject = new_mention(reader, NULL);
    directive->numbers = read_extents(reader);
    if (!directive->numbers.count)
        expect(reader, "[");
    take(reader, ",");
    if (take(reader, "distribute"))
        read_distribution(reader);
}

static void read_remapping(Reader *reader)
{
    Directive *directive = reader->directive;
    expect(reader, "(");
    directive->subject = read_mention(reader, NULL);
    if (directive->kind == DIRECTIVE_REDISTRIBUTE)
        read_distribution(reader);
    else
        read_alignment(reader, "with");
    expect(reader, ")");
    take(reader, ",");
    directive->drops_values = take(reader, "new_value");
}

static void read_list(Reader *reader)
{
    bool is_remote = reader->directive->kind == DIRECTIVE_REMOTE_ACCESS;
    Clause *clause = begin_clause(reader, is_remote ? CLAUSE_REMOTE_ACCESS : CLAUSE_LIST, reader->directive->keyword);
    read_arguments(reader, clause);
    end_clause(reader, clause);
}

static void read_region(Reader *reader)
{
    read_clauses(reader, region_clauses, COUNT(region_clauses));
}

void read_pragma(Reader *reader)
{
    static const char *const unsupported[] = {"shadow_add", "localize", "unlocalize", "array_copy"};
    static const struct {
        const char *name;
        DirectiveKind kind;
        void (*read)(Reader *reader);
    } directives[] = {{"array", DIRECTIVE_ARRAY, read_array},
                      {"template", DIRECTIVE_TEMPLATE, read_template},
                      {"redistribute", DIRECTIVE_REDISTRIBUTE, read_remapping},
                      {"realign", DIRECTIVE_REALIGN, read_remapping},
                      {"inherit", DIRECTIVE_INHERIT, read_list},
                      {"parallel", DIRECTIVE_PARALLEL, read_parallel},
                      {"region", DIRECTIVE_REGION, read_region},
                      {"host_section", DIRECTIVE_HOST_SECTION},
                      {"actual", DIRECTIVE_ACTUAL, read_list},
                      {"get_actual", DIRECTIVE_GET_ACTUAL, read_list},
                      {"remote_access", DIRECTIVE_REMOTE_ACCESS, read_list},
                      {"interval", DIRECTIVE_INTERVAL, read_interval_numbers},
                      {"endinterval", DIRECTIVE_END_INTERVAL},
                      {"exitinterval", DIRECTIVE_EXIT_INTERVAL, read_interval_numbers}};
    Strings known = {0};
    for (int i = 0; i < COUNT(directives); i++) {
        PUSH(reader->arena, known, directives[i].name);
        if (!take(reader, directives[i].name))
            continue;
        reader->directive->kind = directives[i].kind;
        if (directives[i].read)
            directives[i].read(reader);
        return;
    }
    const Word *name = here(reader);
    if (take_one_of(reader, unsupported, COUNT(unsupported)) >= 0)
        refuse(reader, name, "'%s' is valid DVMH, but Heddle does not support it", name->text);
    expected(reader, arena_format(reader->arena, "a directive (%s)", strings_join(reader->arena, &known, ", ")));
}
