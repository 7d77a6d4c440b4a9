/* The texts that the editor has open. */
#ifndef HEDDLE_ADVISOR_SERVER_STATE_DOCUMENTS_H
#define HEDDLE_ADVISOR_SERVER_STATE_DOCUMENTS_H

#include "advisor-server/state/server.h"

/* The one that the parameters' `textDocument` names, or NULL. */
Document *document_of(const Server *server, json_object *params);

/* The one whose text stands for the file, or NULL. Through links a file may be open twice, and then `own` counts. */
const Document *document_at(const Server *server, const Document *own, const char *path);

/* From a TextDocumentItem. */
Document *open_document(Server *server, json_object *item);
void close_document(Server *server, Document *document);

/* Looks again for the file that the URI names, which saving may have made. */
void locate_document(Server *server, Document *document);

/* Applies a TextDocumentContentChangeEvent, or after a malformed one notes that the text may differ. */
void change_document(Document *document, json_object *change);

/* Whether the text differs from the file's. */
bool is_unsaved(const Document *document);

#endif
