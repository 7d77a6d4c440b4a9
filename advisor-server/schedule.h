/* When documents are analysed, and when the requests that wait for their findings are answered. */
#ifndef HEDDLE_ADVISOR_SCHEDULE_H
#define HEDDLE_ADVISOR_SCHEDULE_H

#include "advisor-server/state/server.h"

/* The document's text has changed. Requests about places in the earlier one are refused. */
void note_edit(Server *server, Document *document);

/* Some file may have changed, so all findings are to be made again after `delay` seconds. */
void note_outside_change(Server *server, double delay);

/* Has the next analysis try the document's whole project again. */
void restore_scope(Document *document);

/* Takes a reference to the message. */
void add_request(Server *server, const Question *question, Document *document, json_object *message);

void cancel_request(Server *server, json_object *id);

/* Ends all work on a document that is about to be closed. */
void abandon_document(Server *server, Document *document);

/* Collects what has finished and starts what is due. Returns the time at which to call again, unless a message
 * arrives or a job ends before; that is INFINITY when there is nothing to do. */
double advance(Server *server);

#endif
