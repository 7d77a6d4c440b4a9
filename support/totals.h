/* The totals of the findings, which the plugin counts and the driver counts again after merging. */
#ifndef HEDDLE_SUPPORT_TOTALS_H
#define HEDDLE_SUPPORT_TOTALS_H

#include <json-c/json.h>

/* In the findings, the name of whatever the compiler has added to the program's variables. */
#define TEMPORARY_NAME "a temporary"

/* Sets the member `totals` from the document's `loops` and `functions`. */
void count_totals(json_object *document);

#endif
