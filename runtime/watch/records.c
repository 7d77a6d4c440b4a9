#include "runtime/watch/records.h"

#include "support/watching.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *path;

/* The program may clear its environment. */
__attribute__((constructor)) static void find_path(void)
{
    const char *given = getenv(RECORDS_VARIABLE);
    path = given ? strdup(given) : "/dev/stderr";
}

json_object *with_place(json_object *object, const HeddlePlace *place)
{
    add_text(object, "file", place->file);
    add_text(object, "directory", place->directory);
    add_number(object, "line", place->line);
    add_number(object, "column", place->column);
    return object;
}

void send_record(json_object *record)
{
    int programs_errno = errno;
    FILE *file = fopen(path, "a");
    if (!file || (fprintf(file, "%s\n", json_object_to_json_string(record)) < 0) + (fclose(file) != 0))
        give_up("cannot record what the run shows");
    json_object_put(record);
    errno = programs_errno;
}

void give_up(const char *reason)
{
    fflush(NULL);
    fprintf(stderr, "heddle: error: %s\n", reason);
    _exit(EXIT_FAILURE);
}
