/* One program's end of a comparison: the records that it sends or receives, its values, and its report. */
#ifndef HEDDLE_RUNTIME_DEBUG_SESSION_H
#define HEDDLE_RUNTIME_DEBUG_SESSION_H

#include "support/channel.h"

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* The session (session.c) */

/* NULL until heddle_takes_part has said yes. */
extern Channel *heddle_channel;
extern bool heddle_is_reference;

/* Whether the program runs under `heddle debug`, and this is its first thread outside any parallel region. */
bool heddle_takes_part(void);

/* For the reference: the entry of a loop in the channel. `*slot` starts as 0, and remembers it. A `file` of NULL
 * stands for the code outside loops. */
ChannelLoop *heddle_tally_of(int64_t *slot, const char *file, int64_t line, int64_t column);

/* Whether the user has excused that variable or its struct. It then takes the reference's values. */
bool heddle_is_ignored(const char *name);

/* Appends to the report. */
void heddle_report(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Ends the program, after a difference has been reported. */
_Noreturn void heddle_stop_at_difference(void);

/* Records (records.c) */

typedef enum {
    RECORD_NONE,  /* the reference has ended */
    RECORD_LABEL, /* the hash of a key, and a description; labels are numbered from 1 as they come */
    RECORD_ENTER, /* a Detail */
    RECORD_LEAVE,
    RECORD_PIECE,     /* a Piece, its elements, and for each a byte that says whether the block has changed it */
    RECORD_CHECKSUM,  /* a Checksum */
    RECORD_SCALAR,    /* its value */
    RECORD_ITERATION, /* the counter */
    RECORD_READ,      /* the subscripts, and the value */
    RECORD_WRITE,
} RecordKind;

typedef struct {
    uint16_t kind, word_count;
    uint32_t label; /* of the loop or the variable */
    int64_t words[];
} Record;

/* Gives `*label` a number if it is 0. For the reference, that is the one that its records carry. */
void heddle_name_label(int64_t *label, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* The reference's next record, to be filled in before another is begun. It counts for `*tally`. */
void *heddle_send(RecordKind kind, int64_t label, size_t size, int64_t *tally);
/* Lets the other end see all that is sent so far. */
void heddle_flush_records(void);

/* The next record other than a label. It stays valid, and the next, until heddle_skip_record. */
const Record *heddle_next_record(void);
void heddle_skip_record(void);
/* The same past any reads. Two builds may differ in those without harm, as by an assertion. */
const Record *heddle_next_deed(void);

/* Whether the record has the same key as a label of this program. */
bool heddle_is_about(const Record *record, int64_t label);

/* Tells the driver where the program is, in case it dies there. 0 stands for no loop. */
void heddle_note_current_place(int64_t label);
/* Reports what the reference does next, after a report's first line on what this run does. */
void heddle_report_other_way(void);

/* Values (values.c) */

typedef enum { VALUE_SIGNED, VALUE_UNSIGNED, VALUE_REAL } ValueKind;

typedef struct {
    ValueKind kind;
    int size; /* at most LARGEST_VALUE */
} ValueType;

enum { LARGEST_VALUE = 16 };

long double heddle_real_at(const void *value, int size);
/* Whether two numbers of about `magnitude`, of a type of that size, may be `gap` apart. */
bool heddle_is_tolerated(long double gap, long double magnitude, int size);
/* Whether the two are equal, or real numbers within the tolerances. */
bool heddle_are_close(ValueType type, const void *own, const void *reference);
/* Counts two real numbers that are close but not equal. Returns whether no two have been so far apart. */
bool heddle_note_rounding(ValueType type, const void *own, const void *reference);
/* Reports both values, either of which may be NULL for one that is not written. */
void heddle_report_values(ValueType type, const void *own, const void *reference);

#pragma GCC visibility pop

#endif
