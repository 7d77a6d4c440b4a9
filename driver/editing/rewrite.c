/* `heddle rewrite`. */
#include "driver/commands.h"
#include "driver/editing/advice.h"
#include "driver/editing/outputs.h"
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/revision.h"
#include "rewrite/loops/suggestions.h"
#include "support/json.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const Tree *compiling(const Tree *tree)
{
    if (tree->first_error)
        fail(STATUS_FAULT, "'%s' does not compile: %s", shown_path(tree->arena, tree->source->file), tree->first_error);
    return tree;
}

static const Tree *tree_at(const Draft *draft, AskedPlace place)
{
    const Tree *tree = tree_for_file(draft->arena, draft->sources, place.path);
    if (!tree)
        fail(STATUS_WRONG_CALL, "'%s' is no C or C++ file of the program", shown_path(draft->arena, place.path));
    return compiling(tree);
}

/* The line without its indentation and its end, or from the column on. */
static Span span_at(const Tree *tree, AskedPlace place)
{
    size_t begin = line_start(&tree->file, 0);
    for (int line = 1; line < place.line && begin < tree->file.original.size; line++)
        begin = next_line_start(&tree->file, begin);
    if (begin >= tree->file.original.size)
        fail(STATUS_WRONG_CALL, "'%s' has no line %d", tree->shown_name, place.line);
    begin = place.line == 1 ? 0 : begin;
    size_t length = strcspn(tree->text->bytes + begin, "\r\n");
    if (place.column > (int)length + 1)
        fail(STATUS_WRONG_CALL, "line %d of '%s' has no column %d", place.line, tree->shown_name, place.column);
    size_t start = begin + (place.column ? (size_t)place.column - 1 : 0);
    return (Span){(int)(start + strspn(tree->text->bytes + start, " \t")), (int)(begin + length)};
}

static int report_refusal(const Revision *revision, const char *reason)
{
    const Tree *tree = revision->original;
    fprintf(stderr, "%s:%d:%d: error: %s\n", tree->shown_name, line_of(tree, revision->culprit),
            column_of(tree, revision->culprit), reason);
    return STATUS_FAULT;
}

/* Hands the changes over together with the program's other files, which `-o` copies. */
static int deliver(const Draft *draft, const Call *call, EditedFiles files)
{
    if (option_value(call, "-o"))
        EACH (source, draft->sources) {
            const Tree *tree = read_file_tree(draft->arena, source, NULL);
            if (tree)
                add_files_of_unit(draft->arena, &files, tree->unit);
        }
    deliver_edits(draft->arena, call, files, NULL);
    return STATUS_DONE;
}

static int rewrite_at_place(Draft *draft, const Call *call, AskedPlace place)
{
    Arena *arena = draft->arena;
    Requests requests = {0};
    const char *complaint = read_requests(arena, option_value(call, "--do"), &requests);
    if (complaint || !place.path)
        fail(STATUS_WRONG_CALL, "%s", complaint ? complaint : "'--do' needs '--at FILE:LINE[:COLUMN]'");
    const Tree *tree = tree_at(draft, place);
    Span span = span_at(tree, place);
    if (token_after(tree->text, span.begin).begin >= span.end && token_before(tree->text, span.begin).end <= span.begin)
        fail(STATUS_FAULT, "there is no code at line %d of '%s'", place.line, tree->shown_name);
    Revision revision = begin_revision(draft, tree);
    revision.anchor = span.begin;
    EACH (request, requests)
        if (!revise(&revision, request, place.column ? AT_BYTE : AT_LINE))
            return report_refusal(&revision,
                                  arena_format(arena, "'%s' is refused: %s", request.kind->name, revision.reason));
    EditedFiles files = {0};
    PUSH(arena, files, &revision.changes);
    return deliver(draft, call, files);
}

/* The wanted sources and their headers that may have a mark. */
static Strings marked_files(const Draft *draft)
{
    Strings paths = {0};
    EACH (source, draft->sources) {
        SCOPED_ARENA *own = arena_new();
        const Tree *tree = source->is_wanted ? read_file_tree(own, source, NULL) : NULL;
        EditedFiles files = {0};
        if (tree)
            add_files_of_unit(own, &files, compiling(tree)->unit);
        EACH (file, files)
            if (strstr(file->original.bytes, "rewrite") || strstr(file->original.bytes, "transform"))
                strings_add_once(draft->arena, &paths, arena_format(draft->arena, "%s", file->path));
    }
    return paths;
}

static int rewrite_at_marks(Draft *draft, const Call *call)
{
    EditedFiles files = {0};
    Strings paths = marked_files(draft);
    Draft *latest = draft;
    EACH (path, paths) {
        Revision *revision = NEW(draft->arena, Revision);
        *revision = begin_revision(latest, tree_at(latest, (AskedPlace){path}));
        int count = follow_marks(revision);
        if (count < 0)
            return report_refusal(revision, revision->reason);
        if (count)
            PUSH(draft->arena, files, &revision->changes);
        latest = revision->draft;
    }
    if (!files.count)
        fail(STATUS_FAULT, "the program has no '#pragma heddle rewrite' or '#pragma spf transform'; name a rewrite "
                           "with '--do', or ask for '--suggest'");
    return deliver(draft, call, files);
}

static json_object *describe_suggestion(const Suggestion *suggestion)
{
    json_object *entry = json_object_new_object();
    add_text(entry, "rewrite", suggestion->rewrite);
    add_text(entry, "title", suggestion->title);
    static const char *const position[] = {"file", "line", "column"};
    for (int i = 0; i < COUNT(position); i++)
        json_object_object_add(entry, position[i],
                               json_object_get(json_object_object_get(suggestion->loop, position[i])));
    describe_edits(entry, &suggestion->changes);
    return entry;
}

static int suggest(Draft *draft, const Call *call, AskedPlace place)
{
    Arena *arena = draft->arena;
    if (option_value(call, "--do") || option_value(call, "-o") || option_value(call, "--diff") ||
        option_value(call, "--in-place"))
        fail(STATUS_WRONG_CALL, "'--suggest' changes nothing, and goes only with '--at' and '--json'");
    const Tree *tree = place.path ? tree_at(draft, place) : NULL;
    Span span = tree ? span_at(tree, place) : (Span){0};
    span.end = place.column ? span.begin + 1 : span.end;
    Suggestions suggestions = tree ? suggest_within(draft, tree, span) : suggest_everywhere(draft, INT_MAX);
    json_object *document = json_map(arena);
    add_number(document, "schema", 1);
    add_array(document, "suggestions");
    EACH (suggestion, suggestions) {
        json_object *loop = suggestion.loop;
        append_at(document, "suggestions", describe_suggestion(&suggestion));
        if (!option_value(call, "--json"))
            printf("%s:%d:%d: %s\n    %s\n", text_at(loop, "file"), number_at(loop, "line"), number_at(loop, "column"),
                   suggestion.title, command_for(arena, call, &suggestion));
    }
    if (option_value(call, "--json"))
        fputs(json_text(arena, document), stdout);
    else if (!suggestions.count)
        puts("No rewrite makes a sequential loop parallel.");
    return STATUS_DONE;
}

/* Fortran files may belong to the program, but are never what a call is about. */
static void refuse_fortran(Draft *draft, AskedPlace place)
{
    const char *refused = place.path && is_fortran_file(place.path) ? place.path : NULL, *passed_over = NULL;
    bool has_other = false;
    EACH (source, draft->sources) {
        passed_over = source->is_wanted && is_fortran_file(source->file) ? source->file : passed_over;
        source->is_wanted &= !is_fortran_file(source->file);
        has_other |= source->is_wanted;
    }
    refused = refused || has_other ? refused : passed_over;
    if (refused)
        fail(STATUS_FAULT,
             "'heddle rewrite' takes only C and C++, and '%s' is Fortran; 'heddle analyze' says what blocks its loops",
             shown_path(draft->arena, refused));
}

static int rewrite(Arena *arena, const Call *call)
{
    AskedPlace place = asked_place(arena, call);
    Draft draft = {arena, sources_of(arena, call), option_value(call, "-p")};
    refuse_fortran(&draft, place);
    if (option_value(call, "--suggest"))
        return suggest(&draft, call, place);
    require_one_output(call);
    if (option_value(call, "--do"))
        return rewrite_at_place(&draft, call, place);
    if (place.path)
        fail(STATUS_WRONG_CALL, "'--at' needs '--do REWRITE' or '--suggest'");
    return rewrite_at_marks(&draft, call);
}

const Subcommand rewrite_command = {
    "rewrite",
    "[--do REWRITE --at FILE:LINE[:COLUMN]] " OUTPUT_USAGE " PROGRAM\n"
    "       heddle rewrite --suggest [--at FILE:LINE[:COLUMN]] [--json] PROGRAM",
    "Makes one rewrite, or those that pragmas ask for; or names those that make a loop parallel.",
    rewrite,
    true,
    {"-p=", "--do=", "--at=", "--suggest", OUTPUT_OPTIONS}};
