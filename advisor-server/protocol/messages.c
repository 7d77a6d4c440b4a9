#include "advisor-server/protocol/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { WARNING_MESSAGE = 2 };

/* Names of files and compilers' messages may be in any encoding, and a client drops a server that sends no UTF-8. */
static void replace_bad_bytes(char *text, size_t size)
{
    for (size_t i = 0; i < size;) {
        size_t length = text[i] & 0x80 ? mbrtowc(NULL, text + i, size - i, &(mbstate_t){0}) : 1;
        if (length > size - i)
            text[i] = '?';
        else
            i += length;
    }
}

static void send_message(json_object *message)
{
    SCOPED_ARENA *arena = arena_new();
    json_object_object_add(held_by(arena, message), "jsonrpc", TEXT("2.0"));
    char *text = arena_format(arena, "%s", json_object_to_json_string_ext(message, JSON_C_TO_STRING_NOSLASHESCAPE));
    replace_bad_bytes(text, strlen(text));
    printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
}

void send_result(json_object *id, json_object *result)
{
    send_message(object_of("id", json_object_get(id), "result", result, NULL));
}

void send_error(json_object *id, ErrorCode code, const char *message)
{
    json_object *error = object_of("code", NUMBER(code), "message", TEXT(message), NULL);
    send_message(object_of("id", json_object_get(id), "error", error, NULL));
}

void send_notification(const char *method, json_object *params)
{
    send_message(object_of("method", TEXT(method), "params", params, NULL));
}

void send_request(const char *method, json_object *params)
{
    static int count;
    send_message(object_of("id", NUMBER(++count), "method", TEXT(method), params ? "params" : NULL, params, NULL));
}

void send_warning(const char *message)
{
    send_notification("window/showMessage", object_of("type", NUMBER(WARNING_MESSAGE), "message", TEXT(message), NULL));
}

json_object *object_of(const char *key, ...)
{
    json_object *object = json_object_new_object();
    va_list rest;
    va_start(rest, key);
    for (; key; key = va_arg(rest, const char *))
        json_object_object_add(object, key, va_arg(rest, json_object *));
    va_end(rest);
    return object;
}

json_object *array_of(json_object *element)
{
    json_object *array = json_object_new_array_ext(1);
    json_object_array_add(array, element);
    return array;
}

json_object *member_at(json_object *object, const char *path)
{
    char keys[128];
    snprintf(keys, sizeof keys, "%s", path);
    for (char *rest = keys; rest;)
        object = json_object_object_get(object, strsep(&rest, "."));
    return object;
}

bool truth_at(json_object *object, const char *path)
{
    return json_object_get_boolean(member_at(object, path));
}
