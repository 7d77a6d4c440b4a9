/* Findings follow their lines through edits, until there are new ones. */
#ifndef HEDDLE_ADVISOR_SERVER_STATE_MOVING_H
#define HEDDLE_ADVISOR_SERVER_STATE_MOVING_H

#include "advisor-server/state/server.h"

/* For a document whose text is about to become `text`: moves its findings, and widens its `edited` lines. */
void follow_edit(Document *document, const Text *text);

#endif
