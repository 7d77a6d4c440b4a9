#include "advisor-server/methods.h"

#include <string.h>

static const char capabilities[] =
    "{\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": {\"includeText\": true}},"
    " \"hoverProvider\": true, \"codeLensProvider\": {\"resolveProvider\": false},"
    " \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\", \"refactor.rewrite\"]},"
    " \"experimental\": {\"heddle\": {\"loops\": true, \"callGraph\": true, \"aliasTree\": true, \"totals\": true}}}";

static const char watching[] =
    "{\"registrations\": [{\"id\": \"files\", \"method\": \"workspace/didChangeWatchedFiles\", \"registerOptions\":"
    " {\"watchers\": [{\"globPattern\": \"**/{compile_commands.json,compile_flags.txt,*profile*.json}\"},"
    " {\"globPattern\": \"**/*.{c,h,cc,cpp,cxx,hh,hpp,hxx,inc}\"},"
    " {\"globPattern\": \"**/*.{f,for,fpp,f90,f95,f03,f08,fdv,F,FOR,FPP,F90,F95,F03,F08,FDV,fh}\"}]}}]}";

static const char *const encodings[] = {[UTF_16] = "utf-16", [UTF_8] = "utf-8", [UTF_32] = "utf-32"};

/* The first that the client lists and the server knows. */
static Encoding agreed_encoding(Arena *arena, json_object *general)
{
    JsonList offers = list_at(arena, general, "positionEncodings");
    EACH (offer, offers)
        for (int i = 0; offer && i < COUNT(encodings); i++)
            if (strcmp(json_object_get_string(offer), encodings[i]) == 0)
                return (Encoding)i;
    return UTF_16;
}

static void read_seconds(json_object *options, const char *key, double *seconds)
{
    if (has_member(options, key, json_type_int))
        *seconds = number_at(options, key) / 1000.0;
}

static void read_options(Server *server, json_object *params)
{
    Arena *arena = server->arena;
    json_object *options = member_at(params, "initializationOptions");
    const char *root = path_of_uri(arena, server->mappings, arena_format(arena, "%s/", text_at(params, "rootUri")));
    if (!server->database && *text_at(options, "compilationDatabasePath"))
        server->database = absolute_path(arena, root ? root : ".", text_at(options, "compilationDatabasePath"));
    if (*text_at(options, "profile"))
        server->profile = absolute_path(arena, root ? root : ".", text_at(options, "profile"));
    JsonList flags = list_at(arena, options, "fallbackFlags");
    EACH (flag, flags)
        if (json_object_is_type(flag, json_type_string))
            PUSH(arena, server->fallback_flags, json_object_get_string(flag));
    read_seconds(options, "debounceMs", &server->debounce);
    read_seconds(options, "previewAfterMs", &server->preview_after);
    server->lens_command = text_at(options, "lensCommand");
    server->reports_status = truth_at(options, "status");
}

json_object *initialize(Server *server, json_object *params)
{
    held_by(server->arena, json_object_get(params));
    server->capabilities = member_at(params, "capabilities");
    server->encoding = agreed_encoding(server->arena, member_at(server->capabilities, "general"));
    read_options(server, params);
    json_object *own = json_tokener_parse(capabilities);
    /* The specification allows the list of kinds only for such a client. */
    if (!member_at(server->capabilities, "textDocument.codeAction.codeActionLiteralSupport"))
        json_object_object_add(own, "codeActionProvider", TRUTH(true));
    json_object_object_add(own, "positionEncoding", TEXT(encodings[server->encoding]));
    return object_of("capabilities", own, "serverInfo",
                     object_of("name", TEXT("heddle-advisor"), "version", TEXT(HEDDLE_VERSION), NULL), NULL);
}

void watch_files(Server *server)
{
    if (truth_at(server->capabilities, "workspace.didChangeWatchedFiles.dynamicRegistration"))
        send_request("client/registerCapability", json_tokener_parse(watching));
}
