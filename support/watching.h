/* What the commands that watch a run share with their libraries in the program. */
#ifndef HEDDLE_SUPPORT_WATCHING_H
#define HEDDLE_SUPPORT_WATCHING_H

/* The file to which the library appends its records. */
#define RECORDS_VARIABLE "HEDDLE_WATCH_RECORDS"

/* A JSON file with the `loops` whose dependences are wanted: `file`, `line`, `column` and the `ignored` names. */
#define OBSERVED_VARIABLE "HEDDLE_WATCH_LOOPS"

#endif
