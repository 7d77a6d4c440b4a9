/* JSON-RPC: what the server writes to standard output, and the JSON that it is made of. */
#ifndef HEDDLE_ADVISOR_PROTOCOL_MESSAGES_H
#define HEDDLE_ADVISOR_PROTOCOL_MESSAGES_H

#include "support/json.h"
#include "toolchain/system/json_file.h"

typedef enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    SERVER_NOT_INITIALIZED = -32002,
    REQUEST_CANCELLED = -32800,
    CONTENT_MODIFIED = -32801,
    REQUEST_FAILED = -32803,
} ErrorCode;

/* Each of these takes over the references to the values that it is given, but not that to `id`. */
void send_result(json_object *id, json_object *result);
void send_error(json_object *id, ErrorCode code, const char *message);
void send_notification(const char *method, json_object *params);

/* The client's answer is not waited for. */
void send_request(const char *method, json_object *params);

/* Shows the user a warning. */
void send_warning(const char *message);

/* An object from keys and values in turn, up to a NULL key. */
json_object *object_of(const char *key, ...) __attribute__((sentinel));

/* An array of one element. */
json_object *array_of(json_object *element);

#define TEXT(text) json_object_new_string(text)
#define NUMBER(number) json_object_new_int(number)
#define TRUTH(truth) json_object_new_boolean(truth)

/* The member at a path such as "textDocument.uri", or NULL. */
json_object *member_at(json_object *object, const char *path);

bool truth_at(json_object *object, const char *path);

#endif
