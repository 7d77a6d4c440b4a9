/* All that the server knows. A child process starts with a copy of it. */
#ifndef HEDDLE_ADVISOR_SERVER_STATE_SERVER_H
#define HEDDLE_ADVISOR_SERVER_STATE_SERVER_H

#include "advisor-server/protocol/messages.h"
#include "advisor-server/protocol/text.h"
#include "advisor-server/protocol/uri.h"
#include "advisor-server/state/jobs.h"
#include "toolchain/project/analysis.h"

/* How well a document's findings fit its text. Each state is better than the one before. */
typedef enum {
    EDITED,    /* they are an earlier text's, moved to the lines of this one */
    OUTDATED,  /* they are this text's, but another file has changed since */
    PREVIEWED, /* the nests that edits changed are analysed anew; what the rest of the program adds is still to come */
    SETTLED,
} Freshness;

/* Each is tried when the analysis has failed with the one before. */
typedef enum { WITH_PROJECT, WITH_OWN_FLAGS, WITH_FALLBACK_FLAGS } Scope;

typedef struct Document {
    struct Document *next;
    Arena *arena, *text_arena;
    const char *uri;
    const char *path;   /* absolute; that of a stand-in if there is no such file */
    const char *folder; /* of the file that the URI names, or NULL */
    bool is_cpp;
    const char *fortran_ending; /* NULL for another language, and empty for a file that is only included */
    int version;
    Text text;
    bool may_differ; /* from the editor's, since a message could not be read */

    Freshness freshness;
    double due;            /* when its next analysis may start */
    bool wants_preview;    /* a complete one keeps the user waiting */
    bool is_disturbed;     /* another file has changed since the last complete one */
    Lines edited;          /* since the findings were made; `first` is 0 for none */
    json_object *findings; /* on this file alone, or NULL */
    json_object *rest;     /* the other `functions` of its program */
    json_object *fault;    /* why the text has no findings of its own: `message`, `line` and `column`; or NULL */
    Scope scope;
    json_object *project_fault; /* why the scope is not the project, likewise */
} Document;

#define MISSED_CHANGE "Heddle may have missed a change to this text. Save it, or open it again."

typedef struct Server Server;

/* Makes the result of a request from a document whose findings are fresh enough. */
typedef json_object *Answer(Arena *arena, Server *server, Document *document, json_object *params);

typedef enum { AT_NO_PLACE, AT_POSITION, AT_RANGE } Place;

typedef struct {
    const char *method;
    Answer *answer;
    Freshness needs;
    Place place;
    double seconds; /* that it may take in a child process, or 0 if the server answers it itself */
} Question;

typedef struct Request {
    struct Request *next;
    const Question *question;
    json_object *message;
    Document *document;
    Job *job;
} Request;

struct Server {
    Arena *arena;
    enum { STARTING, RUNNING, FINISHING, SHUT_DOWN } stage;
    json_object *shutdown_id; /* while FINISHING the requests that came before */
    bool has_ended;

    json_object *capabilities; /* the client's */
    Encoding encoding;
    PathMappings mappings;
    const char *database;   /* the folder of compile_commands.json, or NULL to search for it */
    const char *profile;    /* or NULL to search for it */
    Strings fallback_flags; /* for a file that has no others */
    double debounce, preview_after;
    bool reports_status;
    const char *lens_command;

    const char *folder; /* for all temporary files */
    const char *cache;  /* the one in it for bitcode */
    Document *documents;
    Request *requests;

    Job *analysis; /* there is one at a time */
    Document *analysed;
    Freshness aim;
};

#endif
