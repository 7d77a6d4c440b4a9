/* What a tool tells the command that runs it: JSON objects, a line each, in the file that RECORDS_VARIABLE names. */
#ifndef HEDDLE_RUNTIME_WATCH_RECORDS_H
#define HEDDLE_RUNTIME_WATCH_RECORDS_H

#include "runtime/watch_abi.h"
#include "support/json.h"

/* Sets `file`, `directory`, `line` and `column`, and returns the object. */
json_object *with_place(json_object *object, const HeddlePlace *place);

/* Writes the record at once, since the program may crash, and releases it. */
void send_record(json_object *record);

/* Ends the process. */
_Noreturn void give_up(const char *reason);

#endif
