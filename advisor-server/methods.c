#include "advisor-server/methods.h"

#include "advisor-server/features/features.h"
#include "advisor-server/schedule.h"
#include "advisor-server/state/documents.h"
#include "advisor-server/worker/worker.h"
#include "toolchain/project/bitcode_cache.h"

#include <string.h>

enum { DEEPEST_MESSAGE = 64 };

/* A FileChangeType. */
enum { CREATED = 1 };

static const Question questions[] = {
    {"textDocument/hover", answer_hover, OUTDATED, AT_POSITION},
    {"textDocument/codeLens", answer_code_lens, OUTDATED},
    {"textDocument/codeAction", answer_code_action, OUTDATED, AT_RANGE, .seconds = 120},
    {"heddle/loops", answer_loops, PREVIEWED},
    {"heddle/callGraph", answer_call_graph, SETTLED},
    {"heddle/aliasTree", answer_alias_tree, SETTLED, AT_POSITION},
    {"heddle/totals", answer_totals, SETTLED, .seconds = 3600},
};

static void did_close(Server *server, json_object *params)
{
    Document *document = document_of(server, params);
    if (!document)
        return;
    abandon_document(server, document);
    if (is_unsaved(document))
        note_outside_change(server, server->debounce);
    clear_diagnostics(document);
    close_document(server, document);
}

static void did_open(Server *server, json_object *params)
{
    json_object *item = member_at(params, "textDocument");
    if (!has_member(item, "uri", json_type_string) || !has_member(item, "text", json_type_string))
        return;
    did_close(server, params);
    if (is_unsaved(open_document(server, item)))
        note_outside_change(server, server->debounce);
}

static void did_change(Server *server, json_object *params)
{
    SCOPED_ARENA *arena = arena_new();
    Document *document = document_of(server, params);
    if (!document)
        return;
    JsonList changes = list_at(arena, params, "contentChanges");
    EACH (change, changes)
        change_document(document, change);
    document->version = number_at(member_at(params, "textDocument"), "version");
    note_edit(server, document);
}

static void did_change_files(Server *server, json_object *params)
{
    SCOPED_ARENA *arena = arena_new();
    Strings created = {0};
    JsonList changes = list_at(arena, params, "changes");
    EACH (change, changes)
        if (number_at(change, "type") == CREATED)
            strings_add_once(arena, &created, path_of_uri(arena, server->mappings, text_at(change, "uri")));
    for (Document *document = server->documents; document; document = document->next) {
        const char *path = document->path;
        locate_document(server, document);
        restore_scope(document);
        if (document->path == path)
            continue;
        PUSH(arena, created, document->path);
        note_edit(server, document);
    }
    note_outside_change(server, server->debounce);
    forget_namesakes(server->cache, created);
}

static void did_save(Server *server, json_object *params)
{
    Document *document = document_of(server, params);
    if (document && document->may_differ && has_member(params, "text", json_type_string)) {
        change_document(document, params);
        note_edit(server, document);
    }
    did_change_files(server, params);
}

static void did_cancel(Server *server, json_object *params)
{
    cancel_request(server, member_at(params, "id"));
}

static void did_initialize(Server *server, json_object *params)
{
    (void)params;
    watch_files(server);
}

static void handle_notification(Server *server, const char *method, json_object *params)
{
    static const struct {
        const char *method;
        void (*handle)(Server *server, json_object *params);
    } notifications[] = {{"initialized", did_initialize},        {"textDocument/didOpen", did_open},
                         {"textDocument/didChange", did_change}, {"textDocument/didSave", did_save},
                         {"textDocument/didClose", did_close},   {"workspace/didChangeWatchedFiles", did_change_files},
                         {"$/cancelRequest", did_cancel}};
    server->has_ended |= strcmp(method, "exit") == 0;
    for (int i = 0; server->stage == RUNNING && i < COUNT(notifications); i++)
        if (strcmp(method, notifications[i].method) == 0)
            notifications[i].handle(server, params);
}

static void ask(Server *server, const Question *question, json_object *message)
{
    json_object *id = member_at(message, "id"), *params = member_at(message, "params");
    Document *document = document_of(server, params);
    if (!document)
        send_error(id, INVALID_PARAMS, "`textDocument.uri` names no open document");
    else if (question->place == AT_POSITION && !is_position(member_at(params, "position")))
        send_error(id, INVALID_PARAMS, "`position` needs a `line` and a `character`");
    else if (question->place == AT_RANGE &&
             !(is_position(member_at(params, "range.start")) && is_position(member_at(params, "range.end"))))
        send_error(id, INVALID_PARAMS, "`range` needs the positions `start` and `end`");
    else
        add_request(server, question, document, message);
}

/* The requests before it are still answered, but for the totals, which may take minutes. */
static void shut_down(Server *server, json_object *id)
{
    for (Request *request = server->requests, *next; request; request = next) {
        next = request->next;
        if (request->question->answer == answer_totals)
            cancel_request(server, member_at(request->message, "id"));
    }
    server->stage = FINISHING;
    server->shutdown_id = held_by(server->arena, json_object_get(id));
}

static void handle_request(Arena *arena, Server *server, const char *method, json_object *message)
{
    json_object *id = member_at(message, "id");
    const Question *question = NULL;
    for (int i = 0; i < COUNT(questions); i++)
        question = strcmp(method, questions[i].method) == 0 ? &questions[i] : question;
    bool initializes = strcmp(method, "initialize") == 0;
    if (server->stage == STARTING && initializes) {
        send_result(id, initialize(server, member_at(message, "params")));
        server->stage = RUNNING;
    } else if (server->stage == STARTING) {
        send_error(id, SERVER_NOT_INITIALIZED, "the first request must be `initialize`");
    } else if (server->stage != RUNNING || initializes) {
        send_error(id, INVALID_REQUEST, initializes ? "the server is initialized already" : "the server has shut down");
    } else if (strcmp(method, "shutdown") == 0) {
        shut_down(server, id);
    } else if (question) {
        ask(server, question, message);
    } else {
        send_error(id, METHOD_NOT_FOUND, arena_format(arena, "there is no method `%.100s`", method));
    }
}

static void handle_message(Arena *arena, Server *server, json_object *message)
{
    bool has_id = json_object_object_get_ex(message, "id", NULL);
    bool has_good_id = has_member(message, "id", json_type_int) || has_member(message, "id", json_type_string);
    json_object *id = has_good_id ? member_at(message, "id") : NULL;
    if (!member_at(message, "method") &&
        (json_object_object_get_ex(message, "result", NULL) || member_at(message, "error")))
        return;
    if (!text_is(message, "jsonrpc", "2.0") || !has_member(message, "method", json_type_string))
        send_error(id, INVALID_REQUEST, "a message must be an object with \"jsonrpc\": \"2.0\" and a `method`");
    else if (has_id && !has_good_id)
        send_error(NULL, INVALID_REQUEST, "an `id` must be an integer or a string");
    else if (has_id)
        handle_request(arena, server, text_at(message, "method"), message);
    else
        handle_notification(server, text_at(message, "method"), member_at(message, "params"));
}

/* The message may have been a change, on which all later ones build. */
static void refuse_unread(Server *server, ErrorCode code, const char *reason, bool may_be_change)
{
    send_error(NULL, code, reason);
    if (!may_be_change)
        return;
    for (Document *document = server->documents; document; document = document->next)
        document->may_differ = true;
    note_outside_change(server, server->debounce);
}

static void handle_body(Arena *arena, Server *server, Frame frame)
{
    /* Only a zero byte tells JSON-C that the text ends. */
    const char *body = memcpy(arena_allocate(arena, frame.size + 1), frame.body, frame.size);
    json_tokener *tokener = json_tokener_new_ex(DEEPEST_MESSAGE);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *message = held_by(arena, json_tokener_parse_ex(tokener, body, (int)frame.size + 1));
    enum json_tokener_error error = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    const char *fault = strlen(body) != frame.size ? "it has a zero byte" : json_tokener_error_desc(error);
    if (error == json_tokener_success && strlen(body) == frame.size)
        handle_message(arena, server, message);
    else
        refuse_unread(server, PARSE_ERROR, arena_format(arena, "the message is not JSON: %s", fault),
                      memmem(body, frame.size, "didChange", strlen("didChange")));
}

void handle_frame(Server *server, Frame frame)
{
    SCOPED_ARENA *arena = arena_new();
    if (frame.kind == FRAME_MESSAGE) {
        handle_body(arena, server, frame);
    } else if (frame.kind == FRAME_TOO_LARGE) {
        const char *reason = arena_format(arena, "Heddle takes no message of more than %d MiB", LARGEST_MESSAGE >> 20);
        refuse_unread(server, INVALID_REQUEST, reason, true);
        /* It was most likely a notification, whose error an editor does not show. */
        if (server->stage == RUNNING)
            send_warning(reason);
    } else {
        refuse_unread(server, PARSE_ERROR,
                      frame.kind == FRAME_BAD_CHARSET
                          ? "messages must be in UTF-8"
                          : "a message must start with a header that has its Content-Length",
                      true);
    }
}
