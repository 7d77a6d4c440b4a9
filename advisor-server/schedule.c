#include "advisor-server/schedule.h"

#include "advisor-server/features/features.h"
#include "advisor-server/worker/worker.h"
#include "toolchain/system/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ANALYSIS_SECONDS = 600, MOST_REQUEST_JOBS = 3 };

/* The other documents wait for a pause in typing. */
static const double bystander_delay = 0.7;

static void stop_analysis(Server *server)
{
    cancel_job(server->analysis);
    server->analysis = NULL;
    server->analysed = NULL;
}

static void drop_request(Request **link)
{
    Request *request = *link;
    *link = request->next;
    cancel_job(request->job);
    json_object_put(request->message);
    free(request);
}

static void refuse_request(Request **link, ErrorCode code, const char *message)
{
    send_error(member_at((*link)->message, "id"), code, message);
    drop_request(link);
}

static void report_status(const Server *server, const Document *document)
{
    if (server->reports_status)
        send_notification("heddle/status", object_of("uri", TEXT(document->uri), "version", NUMBER(document->version),
                                                     "settled", TRUTH(document->freshness == SETTLED), "error",
                                                     json_object_get(member_at(document->fault, "message")), NULL));
}

static void disturb_all_but(Server *server, const Document *edited, double delay)
{
    stop_analysis(server);
    /* Code actions start again, since what they have proved may rest on any file. */
    for (Request *request = server->requests; request; request = request->next)
        if (request->question->answer == answer_code_action) {
            cancel_job(request->job);
            request->job = NULL;
        }
    for (Document *document = server->documents; document; document = document->next) {
        document->is_disturbed |= document != edited;
        if (document->freshness == EDITED)
            continue;
        document->freshness = OUTDATED;
        document->due = seconds_now() + delay;
    }
}

void note_outside_change(Server *server, double delay)
{
    disturb_all_but(server, NULL, delay);
}

void note_edit(Server *server, Document *document)
{
    disturb_all_but(server, document, bystander_delay);
    document->freshness = EDITED;
    document->due = seconds_now() + server->debounce;
    report_status(server, document);
    for (Request **link = &server->requests; *link;)
        if ((*link)->document == document && (*link)->question->place != AT_NO_PLACE)
            refuse_request(link, CONTENT_MODIFIED, "the text has changed");
        else
            link = &(*link)->next;
}

void add_request(Server *server, const Question *question, Document *document, json_object *message)
{
    Request **link = &server->requests;
    while (*link)
        link = &(*link)->next;
    *link = malloc(sizeof(Request));
    if (!*link)
        abort();
    **link = (Request){NULL, question, json_object_get(message), document};
}

void cancel_request(Server *server, json_object *id)
{
    Request **link = &server->requests;
    while (*link && !json_object_equal(member_at((*link)->message, "id"), id))
        link = &(*link)->next;
    if (*link)
        refuse_request(link, REQUEST_CANCELLED, "the request was cancelled");
}

void abandon_document(Server *server, Document *document)
{
    if (server->analysed == document)
        stop_analysis(server);
    for (Request **link = &server->requests; *link;)
        if ((*link)->document == document)
            refuse_request(link, CONTENT_MODIFIED, "the document was closed");
        else
            link = &(*link)->next;
}

static void replace(json_object **old, json_object *new)
{
    json_object_put(*old);
    *old = new;
}

void restore_scope(Document *document)
{
    document->scope = WITH_PROJECT;
    replace(&document->project_fault, NULL);
}

/* After a failed analysis, asks for less in the next. Returns false if nothing is left to try. */
static bool retreat(Arena *arena, Document *document, Freshness aim, const char *messages)
{
    fprintf(stderr, "heddle-advisor: cannot analyse '%s':\n%s\n", document->path, messages);
    if (aim == PREVIEWED) {
        document->wants_preview = false;
        return true;
    }
    if (document->scope == WITH_FALLBACK_FLAGS) {
        restore_scope(document);
        return false;
    }
    if (document->scope++ == WITH_PROJECT)
        replace(&document->project_fault, fault_in(arena, document, messages));
    return true;
}

static bool refreshes_lenses(const Server *server)
{
    return truth_at(server->capabilities, "workspace.codeLens.refreshSupport");
}

static void finish_analysis(Server *server)
{
    SCOPED_ARENA *arena = arena_new();
    Document *document = server->analysed;
    double seconds = seconds_now() - server->analysis->start;
    Outcome outcome = finish_job(arena, server->analysis);
    server->analysis = NULL;
    server->analysed = NULL;
    if (!outcome.has_result && retreat(arena, document, server->aim, outcome.messages))
        return;
    json_object *findings = member_at(held_by(arena, outcome.result), "findings");
    replace(&document->fault, findings ? NULL : fault_in(arena, document, outcome.messages));
    /* A text that does not compile gets no better from its program. */
    document->freshness = !findings || server->aim == SETTLED ? SETTLED : document->is_disturbed ? OUTDATED : PREVIEWED;
    if (findings) {
        replace(&document->findings, json_object_get(findings));
        document->edited = (Lines){0};
    }
    if (findings && server->aim == SETTLED) {
        replace(&document->rest, json_object_get(member_at(outcome.result, "rest")));
        document->wants_preview = truth_at(outcome.result, "wants_preview") && seconds >= server->preview_after;
        document->is_disturbed = false;
    }
    publish_diagnostics(server, document);
    report_status(server, document);
    if (refreshes_lenses(server))
        send_request("workspace/codeLens/refresh", NULL);
}

static Freshness needs_of(const Request *request)
{
    return truth_at(request->message, "params.settled") ? SETTLED : request->question->needs;
}

/* Whether one of Heddle's own requests waits for the document, which is then not debounced. Editors send the others
 * after every key. */
static bool is_awaited(const Server *server, const Document *document)
{
    for (const Request *request = server->requests; request; request = request->next)
        if (request->document == document && needs_of(request) >= PREVIEWED && !request->job)
            return true;
    return false;
}

static double due_time(const Server *server, const Document *document)
{
    return document->freshness == SETTLED ? INFINITY : is_awaited(server, document) ? 0 : document->due;
}

/* Starts the analysis that is due first, or returns when that will be. */
static double start_analysis(Server *server)
{
    Document *first = NULL;
    for (Document *document = server->documents; document; document = document->next)
        if (!first || due_time(server, document) < due_time(server, first))
            first = document;
    if (!first || due_time(server, first) > seconds_now())
        return first ? due_time(server, first) : INFINITY;
    bool previews = first->freshness == EDITED && first->wants_preview && first->findings && first->edited.first;
    server->aim = previews ? PREVIEWED : SETTLED;
    server->analysed = first;
    server->analysis = start_job(server->folder, ANALYSIS_SECONDS);
    if (!server->analysis)
        return_from_job((previews ? preview_document : analyze_document)(arena_new(), server, first));
    return INFINITY;
}

/* Returns whether the request has been answered. */
static bool serve_request(Server *server, Request *request, int jobs)
{
    SCOPED_ARENA *arena = arena_new();
    const Question *question = request->question;
    json_object *id = member_at(request->message, "id"), *params = member_at(request->message, "params");
    /* An editor that cannot be told to ask again would go on showing an outdated lens. */
    bool is_kept = question->answer == answer_code_lens && !refreshes_lenses(server);
    if (!request->job && request->document->freshness < (is_kept ? SETTLED : needs_of(request)))
        return false;
    if (!question->seconds) {
        send_result(id, question->answer(arena, server, request->document, params));
        return true;
    }
    if (!request->job && jobs < MOST_REQUEST_JOBS && !(request->job = start_job(server->folder, question->seconds)))
        return_from_job(question->answer(arena, server, request->document, params));
    if (!request->job || !is_over(request->job))
        return false;
    Outcome outcome = finish_job(arena, request->job);
    request->job = NULL;
    if (outcome.has_result)
        send_result(id, outcome.result);
    else
        send_error(id, REQUEST_FAILED,
                   text_at(held_by(arena, fault_in(arena, request->document, outcome.messages)), "message"));
    return true;
}

/* Returns the first deadline of a request's job. */
static double serve_requests(Server *server)
{
    double deadline = INFINITY;
    int jobs = 0;
    for (Request **link = &server->requests; *link;) {
        Request *request = *link;
        if (serve_request(server, request, jobs)) {
            drop_request(link);
            continue;
        }
        jobs += request->job != NULL;
        deadline = request->job ? fmin(deadline, request->job->deadline) : deadline;
        link = &request->next;
    }
    return deadline;
}

double advance(Server *server)
{
    if (server->analysis && is_over(server->analysis))
        finish_analysis(server);
    double next = serve_requests(server);
    if (!server->analysis && server->stage != SHUT_DOWN)
        next = fmin(next, start_analysis(server));
    if (server->analysis)
        next = is_over(server->analysis) ? 0 : fmin(next, server->analysis->deadline);
    return next;
}
