#include "rewrite/loops/revision.h"

#include "rewrite/loops/drafts.h"

#include <string.h>

enum { MOST_ROUNDS = 16 };

Revision begin_revision(Draft *draft, const Tree *tree)
{
    return (Revision){draft, tree, tree, tree->file};
}

static int growth_of(Edit edit)
{
    return (int)strlen(edit.text) - (int)(edit.end - edit.begin);
}

int edited_offset(const EditedFile *edits, int offset)
{
    int shift = 0;
    EACH (edit, edits->edits) {
        if ((int)edit.end > offset)
            return shift + ((int)edit.begin < offset ? (int)edit.begin : offset);
        shift += growth_of(edit);
    }
    return shift + offset;
}

int original_offset(const EditedFile *edits, int offset)
{
    EACH (edit, edits->edits) {
        if (offset < (int)(edit.begin + strlen(edit.text)))
            return offset < (int)edit.begin ? offset : (int)edit.begin;
        offset -= growth_of(edit);
    }
    return offset;
}

/* Adds an edit of the edited text to the edits of the original, merged with those that it touches. */
static void compose(Arena *arena, EditedFile *changes, Edit next)
{
    const char *now = edited_contents(arena, changes).bytes;
    EditedFile composed = {changes->path, changes->original, .is_source = changes->is_source};
    int low = (int)next.begin, high = (int)next.end, shift = 0, shift_before = 0, first_later = 0;
    EACH (edit, changes->edits) {
        int begin = (int)edit.begin + shift, end = begin + (int)strlen(edit.text);
        if (begin > (int)next.end)
            break;
        shift += growth_of(edit);
        first_later++;
        if (end < (int)next.begin) {
            PUSH(arena, composed.edits, edit);
            shift_before = shift;
            continue;
        }
        low = begin < low ? begin : low;
        high = end > high ? end : high;
    }
    PUSH(arena, composed.edits,
         (Edit){(size_t)(low - shift_before), (size_t)(high - shift),
                arena_format(arena, "%.*s%s%.*s", (int)next.begin - low, now + low, next.text, high - (int)next.end,
                             now + next.end)});
    for (int i = first_later; i < changes->edits.count; i++)
        PUSH(arena, composed.edits, changes->edits.items[i]);
    *changes = composed;
}

bool apply_to_revision(Revision *revision, const EditedFile *edits)
{
    Arena *arena = revision->draft->arena;
    const Tree *old = revision->tree;
    const Source *source = old->source;
    Draft *draft = draft_with(revision->draft, old, edits, &source);
    const Tree *tree = read_file_tree(arena, source, old->file.is_source ? NULL : old->file.path);
    if (!tree || tree->first_error) {
        const char *error = tree ? strstr(tree->first_error, "error: ") : NULL;
        revision->reason = arena_format(arena, "the result would not compile: %s",
                                        error ? error + strlen("error: ") : "the file is no longer included");
        revision->culprit = original_offset(&revision->changes, revision->anchor);
        return false;
    }
    for (int i = edits->edits.count - 1; i >= 0; i--)
        if (edits->edits.items[i].begin < edits->edits.items[i].end || *edits->edits.items[i].text)
            compose(arena, &revision->changes, edits->edits.items[i]);
    revision->anchor = edited_offset(edits, revision->anchor);
    revision->draft = draft;
    revision->tree = tree;
    return true;
}

static Syntax *node_at(const Tree *tree, int offset, Aim aim)
{
    Syntax *found = tree->root;
    EACH_NODE (node, tree->root) {
        if (node->begin > offset || node->end <= offset)
            continue;
        if (aim != AT_BYTE && node->begin == offset)
            return node;
        if (aim == AT_BYTE && node->entity && node->name_at >= 0 && node->name_at <= offset &&
            offset < node->name_at + (int)strlen(node->entity->name))
            return node;
        found = found->begin == node->begin && found->end == node->end && found->parent ? found : node;
    }
    return found;
}

static void run_request(RewriteJob *job, void *request)
{
    ((const Request *)request)->kind->run(job);
}

static RewriteJob job_at(Draft *draft, const Tree *tree, int anchor, Request request, Aim aim)
{
    return (RewriteJob){draft->arena,      tree,      draft, node_at(tree, anchor, aim), aim == AT_STATEMENT,
                        request.arguments, tree->file};
}

static bool are_same_edits(const EditedFile *first, const EditedFile *second)
{
    bool are_same = first->edits.count == second->edits.count;
    for (int i = 0; are_same && i < first->edits.count; i++) {
        Edit one = first->edits.items[i], other = second->edits.items[i];
        are_same = one.begin == other.begin && one.end == other.end && strcmp(one.text, other.text) == 0;
    }
    return are_same;
}

/* A header may mean something else in each source, so all that compile the place must come to the same edits. Returns
 * what speaks against the job's, or NULL. */
static const char *objection_of_includers(const RewriteJob *job, int anchor, Request request, Aim aim)
{
    EACH (source, job->draft->sources) {
        if (job->file.is_source || source == job->tree->source)
            continue;
        SCOPED_ARENA *own = arena_new();
        const Tree *tree = read_file_tree(own, source, job->file.path);
        if (!tree || !node_at(tree, anchor, aim)->parent)
            continue;
        Draft draft = *job->draft;
        draft.arena = own;
        RewriteJob other = job_at(&draft, tree, anchor, request, aim);
        const char *name = shown_path(job->arena, source->file);
        if (!attempt(&other, run_request, &request))
            return arena_format(job->arena, "as '%s' includes this file, %s", name, other.reason);
        if (!are_same_edits(&job->file, &other.file))
            return arena_format(job->arena, "'%s' includes this file too, and would need other changes", name);
    }
    return NULL;
}

/* Returns whether another round may find more. */
static bool make_round(Revision *revision, Request request, Aim aim)
{
    const Tree *tree = revision->tree;
    int anchor = aim == AT_BYTE ? revision->anchor : token_after(tree->text, revision->anchor).begin;
    RewriteJob job = job_at(revision->draft, tree, anchor, request, aim);
    bool is_done = attempt(&job, run_request, &request);
    revision->reason = is_done ? objection_of_includers(&job, anchor, request, aim) : job.reason;
    if (revision->reason) {
        int culprit = !is_done && job.culprit->parent ? job.culprit->begin : anchor;
        revision->culprit = original_offset(&revision->changes, culprit);
        return false;
    }
    if (job.repeat_at)
        revision->anchor = job.repeat_at->begin;
    if (!apply_to_revision(revision, &job.file))
        return false;
    revision->title = revision->title ? revision->title : job.title;
    return job.repeat_at;
}

bool revise(Revision *revision, Request request, Aim aim)
{
    revision->title = NULL;
    for (int round = 0; round < MOST_ROUNDS && make_round(revision, request, aim); round++)
        aim = AT_STATEMENT;
    return revision->title;
}
